// Short traces that take every path through the probe once. Each serves twice: in the handshake it shows whether the VM
// has a capability, and as part of the rehearsal it has everything loaded and linked before a case can fill the heap.
#pragma once

#include <vector>

#include "model/contract/trace.hpp"

namespace jmemcheck::jvm {

// One for each capability that operations need; Trace::needs() says which. They all have the same classes, exhaust
// nothing, and work in whatever state the others leave.
std::vector<Trace> trials();

}  // namespace jmemcheck::jvm
