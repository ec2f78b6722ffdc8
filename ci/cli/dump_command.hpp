#pragma once

#include <optional>
#include <string>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

struct DumpOptions {
  std::string file;
  bool json = false;
  std::optional<std::string> out;  // the folder for the JSON and the page
};

ExitStatus dump_command(const DumpOptions& options);

}  // namespace jmemcheck::cli
