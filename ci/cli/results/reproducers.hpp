#pragma once

#include "ci/cli/results/terminal.hpp"

namespace jmemcheck::cli {

// Has the target write and try a program for each failure, if it is one that can. An interruption ends the work early.
void add_reproducers(const Target& target, TargetResult& result);

}  // namespace jmemcheck::cli
