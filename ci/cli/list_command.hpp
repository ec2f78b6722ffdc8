// jmemcheck list: what there is to choose from.
#pragma once

#include <string>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

struct ListOptions {
  // requirements, operations, targets or faults.
  std::string what;
  bool json = false;
};

ExitStatus list_command(const ListOptions& options);

}  // namespace jmemcheck::cli
