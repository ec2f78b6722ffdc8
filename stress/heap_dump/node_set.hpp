// A bit for each node: small enough to stay in the cache where an array of nodes would not.
#pragma once

#include <cstdint>

#include "stress/heap_dump/heap_graph.hpp"

namespace jmemcheck::heap_dump {

class NodeSet {
 public:
  NodeSet() = default;
  explicit NodeSet(std::size_t node_count) : words_((node_count + 63) / 64) {}

  bool contains(Node node) const { return (words_[node / 64] >> node % 64 & 1) != 0; }
  void insert(Node node) { words_[node / 64] |= std::uint64_t{1} << node % 64; }
  void insert(const NodeSet& others) {
    for (std::size_t i = 0; i < others.words_.size(); ++i) words_[i] |= others.words_[i];
  }

  [[gnu::always_inline]] void prefetch(Node node) const { __builtin_prefetch(&words_[node / 64]); }

 private:
  LargeVector<std::uint64_t> words_;
};

}  // namespace jmemcheck::heap_dump
