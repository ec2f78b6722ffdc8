// jmemcheck report: merges results and renders them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

struct ReportOptions {
  std::vector<std::string> results;
  // The folder of a single input, and else jmemcheck-out, if absent.
  std::optional<std::string> out;
  std::optional<std::string> against;
  // Whether the exit status tells the verdicts, as that of a run does.
  bool check = false;
};

ExitStatus report_command(const ReportOptions& options);

}  // namespace jmemcheck::cli
