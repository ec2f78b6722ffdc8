#include "stress/heap_dump/strong_paths.hpp"

#include <algorithm>

namespace jmemcheck::heap_dump {

StrongPaths::StrongPaths(const HeapGraph& graph) : graph_(graph), previous_(graph.node_count(), no_node) {
  LargeVector<Node> queue;
  queue.reserve(graph.node_count());
  const auto reach = [&](Node node, Node from) {
    if (node == no_node || is_reachable(node)) return;
    previous_[node] = from;
    queue.push_back(node);
  };
  std::size_t done = 0;
  for (const bool local : {false, true}) {
    for (const Root& root : graph.roots) {
      if (root.is_local() == local) reach(root.node, root.node);
    }
    for (; done < queue.size(); ++done) {
      if (done + 16 < queue.size()) {
        __builtin_prefetch(&graph.first_slots[queue[done + 16]]);
        __builtin_prefetch(graph.references(queue[done + 8]).data());
      }
      for (const Node target : graph.references(queue[done])) reach(target, queue[done]);
    }
  }
}

std::vector<Node> StrongPaths::nodes_to(Node node) const {
  if (!is_reachable(node)) return {};
  std::size_t length = 1;
  for (Node step = node; previous_[step] != step; step = previous_[step]) ++length;
  std::vector<Node> nodes(length);
  for (; length > 0; node = previous_[node]) nodes[--length] = node;
  return nodes;
}

std::string StrongPaths::describe_arrival(Node node) const {
  const Node from = previous_[node];
  if (from == node) return describe(*std::ranges::find(graph_.roots, node, &Root::node));
  const std::span<const Node> references = graph_.references(from);
  return graph_.describe_slot(from, std::ranges::find(references, node) - references.begin());
}

Path StrongPaths::path_to(Node node, std::size_t most_steps) const {
  const std::vector<Node> nodes = nodes_to(node);
  Path path;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::size_t left_out = i == most_steps / 2 && nodes.size() > most_steps ? nodes.size() - most_steps : 0;
    i += left_out;
    path.push_back({describe_arrival(nodes[i]), graph_.describe(nodes[i]), graph_.ids[nodes[i]], left_out});
  }
  return path;
}

}  // namespace jmemcheck::heap_dump
