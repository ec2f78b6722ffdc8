// Finds a node by its id.
//
// Ids are addresses, and objects mostly refer to their neighbours. Keeping them in address order, under a directory
// of equal address ranges, turns that into cache hits, which a hash table would lose. At worst a look-up is a binary
// search.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "stress/heap_dump/heap_graph.hpp"

namespace jmemcheck::heap_dump {

class IdIndex {
 public:
  // `ids` must outlive the index.
  explicit IdIndex(std::span<const std::uint64_t> ids);

  // Of several nodes with one id, gives the first.
  Node find(std::uint64_t id) const {
    const std::uint64_t range = range_of(id);
    if (range >= range_count_) return no_node;
    const auto end = by_id_.begin() + range_starts_[range + 1];
    const auto found =
        std::partition_point(by_id_.begin() + range_starts_[range], end, [&](Node node) { return ids_[node] < id; });
    return found != end && ids_[*found] == id ? *found : no_node;
  }

  // Starts to load what finding each of the ids will read, so that their cache misses overlap.
  void prefetch(std::span<const std::uint64_t> ids) const;

  std::span<const Node> nodes_by_id() const { return by_id_; }

 private:
  std::uint64_t range_of(std::uint64_t id) const { return (id - lowest_) >> shift_; }

  std::span<const std::uint64_t> ids_;
  std::uint64_t lowest_ = 0;
  unsigned shift_ = 0;
  std::uint64_t range_count_ = 0;
  LargeVector<std::uint32_t> range_starts_;
  LargeVector<Node> by_id_;
};

}  // namespace jmemcheck::heap_dump
