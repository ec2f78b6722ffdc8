// Which object keeps which alive. X dominates Y if every strong path from a root to Y passes through X; X's retained
// size is the size of all that it dominates, itself included.
//
// A local root counts only for objects that no lasting root reaches. A dump taken at an OutOfMemoryError catches the
// program in the middle of growing its leak, with the leaking collection and its insides in local variables; counting
// those would hide the field that holds the collection once the call is over.
#pragma once

#include <cstdint>

#include "stress/heap_dump/heap_graph.hpp"

namespace jmemcheck::heap_dump {

// The strongly reachable nodes in preorder, so that what a node dominates is the range [position, ends[position]).
// Its first child is at position + 1, and each next one at the end of the one before. Position 0 stands for the roots.
struct DominatorTree {
  using Position = std::uint32_t;

  LargeVector<Node> nodes;
  LargeVector<Position> ends;
  LargeVector<std::uint64_t> bytes_before;  // the shallow sizes of all earlier positions; has one more entry

  std::uint64_t retained_bytes(Position position) const {
    return bytes_before[ends[position]] - bytes_before[position];
  }

  // For loops that take the positions in order: starts to load the class of a later one.
  ClassIndex class_in_turn(const HeapGraph& graph, Position position) const {
    constexpr std::size_t look_ahead = 64;
    if (position + look_ahead < nodes.size()) __builtin_prefetch(&graph.class_indices[nodes[position + look_ahead]]);
    return graph.class_indices[nodes[position]];
  }
};

// Takes O(references * log nodes) time and no recursion.
DominatorTree build_dominator_tree(const HeapGraph& graph);

}  // namespace jmemcheck::heap_dump
