// jmemcheck selftest: how soon the suite catches each planted fault, and how short it makes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

struct SelftestOptions {
  // All if empty.
  std::vector<std::string> faults;
  // Random if absent.
  std::optional<std::uint64_t> seed;
  bool json = false;
};

ExitStatus selftest_command(const SelftestOptions& options);

}  // namespace jmemcheck::cli
