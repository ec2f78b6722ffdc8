// HPROF records neither headers nor the width of references, but HotSpot's ids are addresses: the distance from an
// object to the next is its size, wherever no gap lies between them. The layout that explains most distances is the
// VM's.
#pragma once

#include <cstddef>
#include <span>

#include "stress/heap_dump/heap_graph.hpp"

namespace jmemcheck::heap_dump {

// Sets the graph's layout and the sizes of its classes.
void infer_object_sizes(HeapGraph& graph, std::span<const Node> nodes_by_id, std::size_t id_bytes);

}  // namespace jmemcheck::heap_dump
