// jmemcheck replay: judges one stored trace.
#pragma once

#include "ci/cli/checking.hpp"

namespace jmemcheck::cli {

struct ReplayOptions {
  std::string trace_file;
  CheckOptions check;
};

ExitStatus replay_command(const ReplayOptions& options);

}  // namespace jmemcheck::cli
