// Picks the objects to blame from a dominator tree.
//
// Classes and class loaders dominate whatever their static fields hold, but naming them explains nothing. The search
// therefore looks through them, and a candidate is the first other object on each way down from the roots.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "stress/heap_dump/analysis.hpp"
#include "stress/heap_dump/dominator_tree.hpp"

namespace jmemcheck::heap_dump {

class HolderSearch {
 public:
  using Position = DominatorTree::Position;
  // The amount of something in all that a position dominates.
  using Weight = std::function<std::uint64_t(Position)>;

  struct Found {
    Position position;
    Position fan_out;  // the deepest position under it that still has nearly all of its weight
  };

  HolderSearch(const HeapGraph& graph, const DominatorTree& tree, const StrongPaths& paths)
      : graph_(graph), tree_(tree), paths_(paths) {}

  // By falling weight, and none without weight.
  std::vector<Found> heaviest(std::size_t most, const Weight& weight) const;

  Holder describe(const Found& found) const;

  // The largest classes among what `top` dominates and the `excluded` do not.
  std::vector<ClassAmount> contents(Position top, std::span<const Found> excluded = {}) const;

 private:
  Found descend(Position candidate, const Weight& weight) const;
  std::vector<std::string> static_fields_and_roots(Node node) const;

  const HeapGraph& graph_;
  const DominatorTree& tree_;
  const StrongPaths& paths_;
};

}  // namespace jmemcheck::heap_dump
