#pragma once

namespace jmem {

// Whether the calling thread's C++ stack has room for one more native method and what it calls. Native methods recurse
// on that stack, whose size the runtime does not choose.
bool host_stack_has_room();

}  // namespace jmem
