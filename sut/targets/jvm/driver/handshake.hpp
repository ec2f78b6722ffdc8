#pragma once

#include "sut/targets/jvm/driver/batches.hpp"

namespace jmemcheck::jvm {

// Finds out by trial what the VM is and can do, and fits `vm` to that. Throws TargetError if it is of no use.
TargetDescription shake_hands(Vm& vm);

}  // namespace jmemcheck::jvm
