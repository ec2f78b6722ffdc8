#pragma once

#include "sut/targets/jvm/driver/batches.hpp"

namespace jmemcheck::jvm {

// Runs the trials. Adds the capabilities of their operations to `description`, or says what is missing. The
// operations that the VM survives become its rehearsal.
void run_trials(Vm& vm, TargetDescription& description);

}  // namespace jmemcheck::jvm
