#include "ci/cli/report_command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "ci/cli/python_reports.hpp"
#include "ci/cli/text.hpp"

namespace jmemcheck::cli {

ExitStatus report_command(const ReportOptions& options) {
  namespace fs = std::filesystem;
  const fs::path first = options.results.front();
  const fs::path beside = first.has_parent_path() ? first.parent_path() : ".";
  const fs::path out = options.out.value_or(options.results.size() == 1 ? beside.string() : "jmemcheck-out");

  std::vector<std::string> arguments{"--out=" + out.string()};
  if (options.against) {
    arguments.push_back("--against=" + *options.against);
  }
  if (options.check) {
    arguments.emplace_back("--check");
  }
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), options.results.begin(), options.results.end());
  const ExitStatus status = run_python_module("jmemcheck_reports", arguments);
  if (status != ExitStatus::impossible) {
    fmt::print("Report:  {}\n", one_line((out / "report.html").string()));
  }
  return status;
}

}  // namespace jmemcheck::cli
