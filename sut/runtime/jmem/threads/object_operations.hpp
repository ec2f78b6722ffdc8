// Ways of creating objects that are built from a thread's plain allocation. Each may collect.
#pragma once

#include <cstdint>
#include <span>

#include "jmem/threads/thread.hpp"

namespace jmem {

// multianewarray. There are from 1 to type.dimensions() lengths; dimensions beyond them stay null. A negative length
// anywhere gives kNegativeArraySize before anything is allocated.
Result<Ref> new_multi_array(Thread& thread, const Class& type, std::span<const std::int32_t> lengths);

// Object.clone: a shallow copy with a mark word of its own, or kNullPointer, kCloneNotSupported or kHeapSpace.
Result<Ref> clone(Thread& thread, Ref object);

}  // namespace jmem
