#include "ci/cli/python_reports.hpp"

#include <cstdio>

#include "sut/targets/process/child_process.hpp"
#include "sut/targets/registry/installation.hpp"

namespace jmemcheck::cli {

ExitStatus run_python_module(const std::string& module, const std::vector<std::string>& arguments) {
  // -P keeps the working directory off the import path, where a user's file could stand in for a module.
  std::vector<std::string> argv{JMEMCHECK_PYTHON, "-P", "-m", module};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  const std::string packages = installation_prefix() / "share/jmemcheck/python";
  std::fflush(stdout);
  ChildProcess python(argv, {.capture_output = false, .environment = {{"PYTHONPATH", packages}, {"PYTHONHOME", {}}}});
  // Python exits with 1 on an uncaught exception, so the package tells of a failed requirement with 3.
  constexpr int found_failure = 3;
  const auto status = python.wait();
  return status.succeeded()             ? ExitStatus::success
         : status.code == found_failure ? ExitStatus::failure
                                        : ExitStatus::impossible;
}

}  // namespace jmemcheck::cli
