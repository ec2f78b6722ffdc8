// The shortest strong path from a root to each object. As in the dominator tree, a path starts at a local root only if
// no lasting root reaches the object.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stress/heap_dump/heap_graph.hpp"
#include "stress/heap_dump/node_set.hpp"

namespace jmemcheck::heap_dump {

struct PathStep {
  std::string via;     // the root, or the slot of the step before
  std::string object;  // HeapGraph::describe
  std::uint64_t id = 0;
  std::uint64_t steps_left_out_before = 0;
};

using Path = std::vector<PathStep>;

struct ShortestWays {
  LargeVector<Node> previous;  // by node: no_node if it is not reached, and itself if a root refers to it
  LargeVector<Node> order;     // those reached, each after its previous one
};

class StrongPaths {
 public:
  // `graph` must outlive this.
  explicit StrongPaths(const HeapGraph& graph);

  bool is_reachable(Node node) const { return previous_[node] != no_node; }

  // The node before a reachable one on its path, or itself if a root refers to it.
  Node previous(Node node) const { return previous_[node]; }

  // The root's object first and `node` last; empty if it is not strongly reachable.
  std::vector<Node> nodes_to(Node node) const;

  // The same in words. Of a path longer than `most_steps`, the middle is left out.
  Path path_to(Node node, std::size_t most_steps = 24) const;

  // The last step of the path to a reachable node.
  std::string describe_arrival(Node node) const;

  // What stays reachable without the `avoided` nodes. Local roots do not take over what lasting ones lose.
  ShortestWays ways_around(std::span<const Node> avoided) const;

 private:
  const HeapGraph& graph_;
  LargeVector<Node> previous_;
  NodeSet lasting_;  // what the lasting roots reach
};

}  // namespace jmemcheck::heap_dump
