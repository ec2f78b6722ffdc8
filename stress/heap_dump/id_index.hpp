// Finds a node by its id.
//
// Ids are addresses. They are kept in address order, under a directory of equal address ranges. In a heap of small
// objects a range is 64 aligned addresses, with a bit for each, and its objects mostly follow each other in the file:
// then the directory alone gives the node, and it is small enough for the cache. At worst a look-up is a binary search.
#pragma once

#include <algorithm>
#include <bit>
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
    if (range_of(id) >= range_count_) return no_node;
    const Range& range = ranges_[range_of(id)];
    if (range.first_node == no_node) return search(id);
    const std::uint64_t bit = bit_of(id);
    return (range.bits & bit) != 0 ? range.first_node + std::popcount(range.bits & (bit - 1)) : no_node;
  }

  // Starts to load what finding each of the ids will read, so that their cache misses overlap.
  void prefetch(std::span<const std::uint64_t> ids) const;

  std::span<const Node> nodes_by_id() const { return by_id_; }

 private:
  struct Range {
    std::uint64_t bits = 0;
    // Set if each id in the range has a bit of its own, and their nodes count up from this one.
    Node first_node = no_node;
    std::uint32_t start = 0;  // in `by_id_`
  };
  static constexpr unsigned log2_bits = 6;

  std::uint64_t range_of(std::uint64_t id) const { return (id - lowest_) >> shift_; }
  // 0 for an id that lies between two bits.
  std::uint64_t bit_of(std::uint64_t id) const {
    const std::uint64_t place = (id - lowest_) >> (shift_ - log2_bits);
    return place << (shift_ - log2_bits) == id - lowest_ ? std::uint64_t{1} << (place % 64) : 0;
  }
  Node search(std::uint64_t id) const;
  void order(std::uint64_t range);

  std::span<const std::uint64_t> ids_;
  std::uint64_t lowest_ = 0;
  unsigned shift_ = log2_bits;
  std::uint64_t range_count_ = 0;
  LargeVector<Range> ranges_;  // has one more entry, for the end
  LargeVector<Node> by_id_;
};

}  // namespace jmemcheck::heap_dump
