#include "stress/heap_dump/strong_paths.hpp"

#include <algorithm>

namespace jmemcheck::heap_dump {

namespace {

class BreadthFirstSearch {
 public:
  explicit BreadthFirstSearch(const HeapGraph& graph) : closed(graph.node_count()), graph_(graph) {
    ways.previous.assign(graph.node_count(), no_node);
    ways.order.reserve(graph.node_count());
  }

  void spread_from_roots(bool local) {
    std::size_t done = ways.order.size();
    for (const Root& root : graph_.roots) {
      if (root.is_local() == local) reach(root.node, root.node);
    }
    // In batches, so that the cache misses overlap.
    while (done < ways.order.size()) {
      const std::span<const Node> batch(&ways.order[done], std::min(batch_size, ways.order.size() - done));
      done += batch.size();
      for (const Node node : batch) __builtin_prefetch(&graph_.first_slots[node]);
      for (const Node node : batch) __builtin_prefetch(graph_.references(node).data());
      for (const Node node : batch) {
        for (const Node target : graph_.references(node)) {
          if (target != no_node) reach(target, node);
        }
      }
    }
  }

  ShortestWays ways;  // `order` never outgrows its reserve
  NodeSet closed;     // reached already, or not to be entered

 private:
  static constexpr std::size_t batch_size = 256;

  void reach(Node node, Node from) {
    if (closed.contains(node)) return;
    closed.insert(node);
    ways.previous[node] = from;
    ways.order.push_back(node);
  }

  const HeapGraph& graph_;
};

}  // namespace

StrongPaths::StrongPaths(const HeapGraph& graph) : graph_(graph) {
  BreadthFirstSearch search(graph);
  search.spread_from_roots(/*local=*/false);
  lasting_ = search.closed;
  search.spread_from_roots(/*local=*/true);
  previous_ = std::move(search.ways.previous);
}

ShortestWays StrongPaths::ways_around(std::span<const Node> avoided) const {
  BreadthFirstSearch search(graph_);
  for (const Node node : avoided) search.closed.insert(node);
  search.spread_from_roots(/*local=*/false);
  search.closed.insert(lasting_);
  search.spread_from_roots(/*local=*/true);
  return std::move(search.ways);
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
