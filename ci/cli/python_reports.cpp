#include "ci/cli/python_reports.hpp"

#include <cstdio>

#include "sut/targets/process/child_process.hpp"
#include "sut/targets/registry/installation.hpp"

namespace jmemcheck::cli {

bool run_python_module(const std::string& module, const std::vector<std::string>& arguments) {
  // -P keeps the working directory off the import path, where a user's file could stand in for a module.
  std::vector<std::string> argv{JMEMCHECK_PYTHON, "-P", "-m", module};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  const std::string packages = installation_prefix() / "share/jmemcheck/python";
  std::fflush(stdout);
  return ChildProcess(argv, {.capture_output = false, .environment = {{"PYTHONPATH", packages}, {"PYTHONHOME", {}}}})
      .wait()
      .succeeded();
}

}  // namespace jmemcheck::cli
