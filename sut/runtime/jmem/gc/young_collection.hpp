// Copies the live objects of eden and the survivor space to the other survivor space or, once they are old enough or
// that is full, to the old space. Its work follows the survivors, the roots and the remembered slots, and nothing else.
#pragma once

#include "jmem/gc/root_set.hpp"
#include "jmem/heap/heap.hpp"

namespace jmem {

// Needs a pause, with the allocation buffers retired, and an old space that is not too fragmented.
YoungWork collect_young(const Config& config, Heap& heap, RootSet& roots);

}  // namespace jmem
