// Writes a reproducer for one VM, compiles it where a compiler is at hand, and runs it as the probe was run.
#pragma once

#include "model/contract/failure.hpp"
#include "sut/targets/jvm/driver/batches.hpp"

namespace jmemcheck::jvm::reproducer {

// `version` is the VM's own account of itself. Throws Interrupted, and std::length_error for too long a trace.
Reproducer attempt(const Vm& vm, std::string_view version, const Trace& trace, const Failure& failure);

}  // namespace jmemcheck::jvm::reproducer
