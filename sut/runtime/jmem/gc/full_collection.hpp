// Marks the whole heap, then slides the live objects together in address order: large objects within their space, and
// all others into the old space. It needs no free memory, and leaves the young generation empty.
//
// With free lists, old objects stay where they are and the gaps between them are swept up, unless that would leave the
// space too fragmented. The young ones go behind the last of them.
#pragma once

#include "jmem/gc/marker.hpp"
#include "jmem/gc/root_set.hpp"
#include "jmem/heap/heap.hpp"

namespace jmem {

// Needs a pause, with the allocation buffers retired, and a new marker.
void collect_full(const Config& config, Heap& heap, RootSet& roots, Marker& marker);

}  // namespace jmem
