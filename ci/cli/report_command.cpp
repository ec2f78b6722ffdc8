#include "ci/cli/report_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "ci/cli/python_reports.hpp"
#include "ci/cli/text.hpp"

namespace jmemcheck::cli {
namespace {

// An output folder stands for its results.
std::string results_file(const std::string& path) {
  return std::filesystem::is_directory(path) ? (std::filesystem::path(path) / "results.json").string() : path;
}

}  // namespace

ExitStatus report_command(const ReportOptions& options) {
  namespace fs = std::filesystem;
  const fs::path first = results_file(options.results.front());
  const fs::path beside = first.has_parent_path() ? first.parent_path() : ".";
  const fs::path out = options.out.value_or(options.results.size() == 1 ? beside.string() : "jmemcheck-out");

  std::vector<std::string> arguments{"--out=" + out.string()};
  if (options.against) {
    arguments.push_back("--against=" + results_file(*options.against));
  }
  if (options.check) {
    arguments.emplace_back("--check");
  }
  arguments.emplace_back("--");
  std::ranges::transform(options.results, std::back_inserter(arguments), results_file);
  const ExitStatus status = run_python_module("jmemcheck_reports", arguments);
  if (status != ExitStatus::impossible) {
    fmt::print("Report:  {}\n", one_line((out / "report.html").string()));
  }
  return status;
}

}  // namespace jmemcheck::cli
