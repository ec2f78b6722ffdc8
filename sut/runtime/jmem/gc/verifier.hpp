// A second, plain reading of the heap that shares nothing with the collectors but the object layout.
#pragma once

#include "jmem/classes/class_table.hpp"
#include "jmem/gc/root_set.hpp"
#include "jmem/heap/heap.hpp"

namespace jmem {

// Aborts unless every object has a valid header, every root and field is null or the start of an object, every
// old-to-young slot is remembered, and each structure passes its own verify(). Needs a pause and an empty eden.
void verify_after_collection(Heap& heap, const ClassTable& classes, RootSet& roots);

}  // namespace jmem
