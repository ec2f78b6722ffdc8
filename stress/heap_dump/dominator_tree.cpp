// Lengauer and Tarjan's algorithm, with path compression. Semi-NCA is simpler, but quadratic on a long list whose
// items are also held from elsewhere, which is a common heap.
//
// A Vertex is a reachable node's number in depth-first order; vertex 0 stands for the roots. These arrays set the peak
// memory of the whole analysis, so each is reused or freed as soon as it has served.

#include "stress/heap_dump/dominator_tree.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "stress/heap_dump/node_set.hpp"

namespace jmemcheck::heap_dump {
namespace {

using Vertex = std::uint32_t;
using Vertices = LargeVector<Vertex>;

constexpr Vertex unreached = 0;
constexpr std::uint32_t look_ahead = 32;  // how many entries early a cache line is asked for
constexpr std::size_t batch_size = 128;   // how many independent reads are started together

struct SpanningTree {
  Vertices vertices;  // by node
  LargeVector<Node> nodes;
  Vertices parents;
  Vertex first_local = 0;  // it and all later ones are reachable only from local roots
};

// The slots of a vertex that the search has yet to follow.
struct Unfinished {
  Vertex vertex;
  std::uint32_t next_slot;
  std::uint32_t end_slot;
};

// On a heap with no locality each step of the search waits for memory, so it must wait only once: for the slots of the
// node that it enters. Whether a node was reached, and about where its slots lie, come from tables that fit in the
// cache.
class DepthFirstSearch {
 public:
  explicit DepthFirstSearch(const HeapGraph& graph)
      : graph_(graph), tree_{Vertices(graph.node_count(), unreached), {no_node}, {0}, 1}, reached_(graph.node_count()) {
    tree_.nodes.reserve(graph.node_count() + 1);
    tree_.parents.reserve(graph.node_count() + 1);
    stack_.reserve(graph.node_count());
    for (std::size_t node = 0; node <= graph.node_count() + nodes_per_milestone; node += nodes_per_milestone) {
      milestones_.push_back(graph.first_slots[std::min(node, graph.node_count())]);
    }
  }

  SpanningTree run() && {
    for (const Root& root : graph_.roots) {
      if (reached_.contains(root.node)) continue;
      visit(root.node, 0);
      while (!stack_.empty()) follow_next_slot();
      if (!root.is_local()) tree_.first_local = tree_.nodes.size();
    }
    return std::move(tree_);
  }

 private:
  static constexpr std::uint32_t nodes_per_milestone = 256;

  bool is_new(Node node) const { return node != no_node && !reached_.contains(node); }

  // Does not wait to learn whether the node is new. Inlined, because g++ drops a call that does nothing but prefetch.
  [[gnu::always_inline]] void prefetch(Node node) const {
    if (node == no_node) return;
    const std::uint32_t* const around = &milestones_[node / nodes_per_milestone];
    const std::uint64_t guess =
        std::uint64_t{around[1] - around[0]} * (node % nodes_per_milestone) / nodes_per_milestone;
    __builtin_prefetch(graph_.slots.data() + around[0] + guess);
    __builtin_prefetch(&graph_.first_slots[node]);
  }

  // A long array leaves time to load in stages: where an element's slots lie, then those, then where its targets' lie.
  [[gnu::always_inline]] void prefetch_in_long_array(std::uint32_t slot, std::uint32_t end_slot) const {
    if (end_slot - slot > 2 * look_ahead && graph_.slots[slot + 2 * look_ahead] != no_node) {
      __builtin_prefetch(&graph_.first_slots[graph_.slots[slot + 2 * look_ahead]]);
      reached_.prefetch(graph_.slots[slot + 2 * look_ahead]);
    }
    if (const Node next = graph_.slots[slot + look_ahead]; next != no_node)
      __builtin_prefetch(graph_.references(next).data());
    if (const Node near = graph_.slots[slot + look_ahead / 2]; is_new(near)) {
      const std::span<const Node> targets = graph_.references(near);
      for (const Node target : targets.first(std::min<std::size_t>(targets.size(), 4))) {
        if (target == no_node) continue;
        __builtin_prefetch(&graph_.first_slots[target]);
        reached_.prefetch(target);
      }
    }
  }

  void visit(Node node, Vertex parent) {
    const Unfinished added{static_cast<Vertex>(tree_.nodes.size()), graph_.first_slots[node],
                           graph_.first_slots[node + 1]};
    reached_.insert(node);
    tree_.nodes.push_back(node);
    tree_.parents.push_back(parent);
    if (added.next_slot < added.end_slot) stack_.push_back(added);
    for (std::uint32_t slot = added.next_slot; slot < std::min(added.end_slot, added.next_slot + look_ahead); ++slot) {
      prefetch(graph_.slots[slot]);
    }
  }

  void follow_next_slot() {
    const auto [vertex, slot, end_slot] = stack_.back();
    if (end_slot - slot > look_ahead) prefetch_in_long_array(slot, end_slot);
    if (++stack_.back().next_slot == end_slot) {
      stack_.pop_back();
      if (stack_.size() > look_ahead) {
        __builtin_prefetch(&graph_.slots[stack_[stack_.size() - look_ahead].next_slot]);
        prefetch(graph_.slots[stack_[stack_.size() - look_ahead / 2].next_slot]);
      }
    }
    if (is_new(graph_.slots[slot])) visit(graph_.slots[slot], vertex);
  }

  const HeapGraph& graph_;
  SpanningTree tree_;
  NodeSet reached_;
  std::vector<std::uint32_t> milestones_;  // a sample of the graph's first_slots
  LargeVector<Unfinished> stack_;
};

SpanningTree search_depth_first(const HeapGraph& graph) {
  SpanningTree tree = DepthFirstSearch(graph).run();
  // Apart from the search, these stores need not wait for each other.
  for (Vertex vertex = 1; vertex < tree.nodes.size(); ++vertex) tree.vertices[tree.nodes[vertex]] = vertex;
  return tree;
}

// What the algorithm keeps for a vertex, together so that it costs one cache miss.
struct Link {
  Vertex ancestor;       // at first the parent; compressed once the vertex has had its turn
  Vertex label;          // the vertex with the earliest semidominator from here up to, but without, the ancestor
  Vertex semidominator;  // of the label
};

// An edge from an earlier vertex only bounds its target's semidominator, so only those from later ones are stored.
struct Forest {
  LargeVector<Link> links;
  LargeVector<std::uint32_t> starts;  // into `later_predecessors`; has one more entry
  Vertices later_predecessors;
};

// Calls `action(from, to)` on batches of edges, having prefetched `address_for(to)` for each.
void for_each_edge(const HeapGraph& graph, const SpanningTree& tree, const auto& address_for, const auto& action) {
  std::vector<std::pair<Vertex, std::uint32_t>> batch;  // the target is first a node, then a vertex
  const auto flush = [&] {
    for (auto& [from, to] : batch) __builtin_prefetch(address_for(to = tree.vertices[to]));
    for (const auto& [from, to] : batch) {
      if (from < tree.first_local || to >= tree.first_local) action(from, to);
    }
    batch.clear();
  };
  for (Node node = 0; node < graph.node_count(); ++node) {
    if (tree.vertices[node] == unreached) continue;
    for (const Node target : graph.references(node)) {
      if (target == no_node) continue;
      __builtin_prefetch(&tree.vertices[target]);
      batch.emplace_back(tree.vertices[node], target);
      if (batch.size() == batch_size) flush();
    }
  }
  flush();
}

// Uses up the tree's `parents` and `vertices`.
Forest plant_forest(const HeapGraph& graph, SpanningTree& tree) {
  Forest forest;
  LargeVector<Link>& links = forest.links;
  links.reserve(tree.parents.size());
  for (const Vertex parent : std::exchange(tree.parents, {})) links.push_back({parent, 0, parent});
  for (const Root& root : graph.roots) {
    const Vertex vertex = tree.vertices[root.node];
    if (!root.is_local() || vertex >= tree.first_local) links[vertex].semidominator = 0;
  }
  // Until the edges are sorted, a label counts its vertex's later predecessors.
  for_each_edge(
      graph, tree, [&](Vertex to) { return &links[to]; },
      [&](Vertex from, Vertex to) {
        links[to].semidominator = std::min(links[to].semidominator, from);
        links[to].label += from > to ? 1 : 0;
      });
  forest.starts.reserve(links.size() + 1);
  std::uint32_t count = 0;
  for (Vertex vertex = 0; vertex < links.size(); ++vertex)
    forest.starts.push_back(count += std::exchange(links[vertex].label, vertex));
  forest.starts.push_back(count);
  forest.later_predecessors.resize(count);
  for_each_edge(
      graph, tree, [&](Vertex to) { return &forest.starts[to]; },
      [&](Vertex from, Vertex to) {
        if (from > to) forest.later_predecessors[--forest.starts[to]] = from;
      });
  tree.vertices = Vertices();
  return forest;
}

// Compresses the path from `vertex` up through the vertices after `current`. Its links are reversed on the way up, so
// that the way down needs no stack.
const Link& evaluate(LargeVector<Link>& links, Vertex vertex, Vertex current) {
  Vertex below = 0;
  while (links[vertex].ancestor > current) vertex = std::exchange(links[vertex].ancestor, std::exchange(below, vertex));
  while (below != 0) {
    Link& link = links[below];
    const Link& above = links[vertex];
    vertex = std::exchange(below, link.ancestor);
    link = above.semidominator < link.semidominator ? above : Link{above.ancestor, link.label, link.semidominator};
  }
  return links[vertex];
}

// Brings into the cache the paths that evaluating the vertices will follow. It walks them side by side, so that their
// misses overlap.
void warm_paths(const LargeVector<Link>& links, std::span<const Vertex> vertices, Vertex current) {
  constexpr int most_steps = 8;
  std::array<Vertex, batch_size> heads;
  std::size_t count = std::ranges::copy(vertices, heads.begin()).out - heads.begin();
  for (const Vertex vertex : vertices) __builtin_prefetch(&links[vertex]);
  for (int step = 0; step < most_steps && count > 0; ++step) {
    for (const Vertex vertex : std::span(heads.data(), std::exchange(count, 0))) {
      const Vertex above = heads[count] = links[vertex].ancestor;
      __builtin_prefetch(&links[above]);
      count += above > current ? 1 : 0;
    }
  }
}

// The same as evaluating each. A class has an edge from each instance, and in the order of the vertices so many paths
// are read in sequence, and each is short once those before it are compressed.
Vertex earliest_semidominator_of_many(LargeVector<Link>& links, std::span<const Vertex> vertices, Vertex current) {
  NodeSet members(links.size());
  for (const Vertex vertex : vertices) members.insert(vertex);
  Vertex earliest = current;
  for (Vertex vertex = current + 1; vertex < links.size(); ++vertex) {
    if (vertex + look_ahead < links.size()) __builtin_prefetch(&links[links[vertex + look_ahead].ancestor]);
    if (members.contains(vertex)) earliest = std::min(earliest, evaluate(links, vertex, current).semidominator);
  }
  return earliest;
}

Vertices immediate_dominators(Forest forest) {
  LargeVector<Link>& links = forest.links;
  const std::span<const Vertex> predecessors = forest.later_predecessors;
  // An entry is first the head of the list of vertices whose semidominator it is, then its link in such a list, and
  // at last its dominator, or an earlier vertex that shares it.
  Vertices dominators(links.size(), 0);
  std::vector<bool> shares_dominator(links.size());
  std::vector<Vertex> batch;
  std::size_t warm_from = predecessors.size();
  for (Vertex current = links.size() - 1; current > 0; --current) {
    if (current > look_ahead) {
      __builtin_prefetch(&dominators[dominators[current - look_ahead]]);
      __builtin_prefetch(&links[dominators[current - look_ahead]]);
      __builtin_prefetch(&links[links[dominators[current - look_ahead / 2]].ancestor]);
    }
    for (Vertex next = dominators[current]; next != 0; batch.clear()) {
      for (; next != 0 && batch.size() < batch_size; next = dominators[next]) batch.push_back(next);
      warm_paths(links, batch, current);
      for (const Vertex waiting : batch) {
        const Link& least = evaluate(links, waiting, current);
        shares_dominator[waiting] = least.semidominator < current;
        dominators[waiting] = least.semidominator < current ? least.label : current;
      }
    }
    Vertex& semidominator = links[current].semidominator;
    const std::uint32_t start = forest.starts[current];
    std::uint32_t end = forest.starts[current + 1];
    if (end - start > links.size() / 8) {
      semidominator = std::min(
          semidominator, earliest_semidominator_of_many(links, predecessors.subspan(start, end - start), current));
      end = start;
      warm_from = std::min<std::size_t>(warm_from, start);
    }
    for (std::uint32_t i = end; i-- > start;) {
      if (i < warm_from) {
        warm_from -= std::min(warm_from, batch_size);
        warm_paths(links, predecessors.subspan(warm_from, i + 1 - warm_from), current);
      }
      semidominator = std::min(semidominator, evaluate(links, predecessors[i], current).semidominator);
    }
    const bool is_settled = semidominator == 0 || semidominator == links[current].ancestor;
    dominators[current] = is_settled ? semidominator : std::exchange(dominators[semidominator], current);
  }
  for (Vertex vertex = 1; vertex < dominators.size(); ++vertex) {
    if (vertex + look_ahead < dominators.size()) __builtin_prefetch(&dominators[dominators[vertex + look_ahead]]);
    if (shares_dominator[vertex]) dominators[vertex] = dominators[dominators[vertex]];
  }
  return dominators;
}

DominatorTree in_preorder(const LargeVector<Node>& nodes, const Vertices& dominators) {
  // A dominator comes before what it dominates, so sizes add up backwards and positions are handed out forwards.
  LargeVector<std::uint32_t> counts(nodes.size(), 1);
  for (Vertex vertex = nodes.size() - 1; vertex > 0; --vertex) counts[dominators[vertex]] += counts[vertex];
  DominatorTree tree{LargeVector<Node>(nodes.size(), no_node), LargeVector<DominatorTree::Position>(nodes.size())};
  LargeVector<DominatorTree::Position>& next_free = counts;
  tree.ends[0] = std::exchange(next_free[0], 1);
  for (Vertex vertex = 1; vertex < nodes.size(); ++vertex) {
    const DominatorTree::Position position = next_free[dominators[vertex]];
    tree.nodes[position] = nodes[vertex];
    tree.ends[position] = next_free[dominators[vertex]] += counts[vertex];
    next_free[vertex] = position + 1;
  }
  return tree;
}

DominatorTree build_shape(const HeapGraph& graph) {
  SpanningTree spanning = search_depth_first(graph);
  const Vertices dominators = immediate_dominators(plant_forest(graph, spanning));
  return in_preorder(spanning.nodes, dominators);
}

}  // namespace

DominatorTree build_dominator_tree(const HeapGraph& graph) {
  DominatorTree tree = build_shape(graph);
  tree.bytes_before.resize(tree.nodes.size() + 1);
  for (std::size_t position = 1; position < tree.nodes.size(); ++position) {
    if (position + look_ahead < tree.nodes.size()) {
      __builtin_prefetch(&graph.class_indices[tree.nodes[position + look_ahead]]);
      __builtin_prefetch(&graph.lengths[tree.nodes[position + look_ahead]]);
    }
    tree.bytes_before[position + 1] = tree.bytes_before[position] + graph.shallow_bytes(tree.nodes[position]);
  }
  return tree;
}

}  // namespace jmemcheck::heap_dump
