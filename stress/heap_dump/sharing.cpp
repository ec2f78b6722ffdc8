#include "stress/heap_dump/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace jmemcheck::heap_dump {
namespace {

constexpr std::size_t most_cuts = 6;
constexpr std::size_t most_steps_to_a_cut = 64;
constexpr std::uint64_t sample_count = 200;  // so that any count of them fits a byte
constexpr std::uint8_t least_samples_at_a_cut = sample_count / 8;

class SharingSearch {
 public:
  using Position = DominatorTree::Position;

  SharingSearch(const HeapGraph& graph, const DominatorTree& tree, const StrongPaths& paths)
      : graph_(graph), tree_(tree), paths_(paths) {}

  std::optional<Sharing> run(Position top) const {
    if (top != 0 && !has_holders_in_fields(tree_.nodes[top])) return std::nullopt;
    const std::uint64_t live_bytes = tree_.retained_bytes(0);
    const std::uint64_t least_shared_bytes = live_bytes / 10 + 1;
    const std::vector<Node> samples = sample_shared_data(top, least_shared_bytes);
    if (samples.empty()) return std::nullopt;

    for (std::vector<Node> cuts;;) {
      const ShortestWays ways = paths_.ways_around(cuts);
      if (const std::uint64_t freed_bytes = live_bytes - reached_bytes(ways); freed_bytes > live_bytes / 2) {
        const Sharing sharing = describe(cuts, freed_bytes);
        return sharing.shared_bytes >= least_shared_bytes ? std::optional(sharing) : std::nullopt;
      }
      const Node cut = cuts.size() < most_cuts ? fan_out(ways, samples) : no_node;
      if (cut == no_node) return std::nullopt;
      cuts.push_back(cut);
    }
  }

 private:
  // The fields of the JDK's classes are not the program's to mend.
  bool is_of_the_program(Node node) const {
    const HeapClass& type = graph_.class_of(node);
    return type.loader != no_node && !type.element_type && !graph_.is_class_or_loader(node);
  }

  // Whether the two are links of one list, tree or graph.
  bool are_links(Node node, Node next) const {
    return next != no_node && graph_.class_indices[node] == graph_.class_indices[next] &&
           !graph_.is_class_or_loader(node);
  }

  bool has_holders_in_fields(Node node) const {
    return is_of_the_program(node) &&
           std::ranges::none_of(graph_.references(node), [&](Node next) { return are_links(node, next); });
  }

  // Visits what only `top`, or a class or loader under it, dominates, but none of these refers to.
  void for_each_shared(Position top, const std::function<void(Position)>& visit) const {
    for (Position position = top + 1; position < tree_.ends[top];) {
      const Node node = tree_.nodes[position];
      if (graph_.is_class_or_loader(node)) {
        ++position;
        continue;
      }
      const Node from = paths_.previous(node);
      if (from != node && from != tree_.nodes[top] && !graph_.is_class_or_loader(from)) visit(position);
      position = tree_.ends[position];
    }
  }

  // At even distances in bytes. None if there is too little.
  std::vector<Node> sample_shared_data(Position top, std::uint64_t least_bytes) const {
    std::uint64_t all_bytes = 0;
    for_each_shared(top, [&](Position position) { all_bytes += tree_.retained_bytes(position); });
    std::vector<Node> samples;
    if (all_bytes < least_bytes) return samples;
    std::uint64_t passed_bytes = 0;
    for_each_shared(top, [&](Position position) {
      passed_bytes += tree_.retained_bytes(position);
      samples.resize(passed_bytes * sample_count / all_bytes, tree_.nodes[position]);
    });
    return samples;
  }

  std::uint64_t reached_bytes(const ShortestWays& ways) const {
    std::uint64_t bytes = 0;
    for (Node node = 0; node < graph_.node_count(); ++node) {
      if (ways.previous[node] != no_node) bytes += graph_.shallow_bytes(node);
    }
    return bytes;
  }

  // For each node, how many samples are reached through it. A sample does not count for itself.
  LargeVector<std::uint8_t> samples_beyond(const ShortestWays& ways, std::span<const Node> samples) const {
    LargeVector<std::uint8_t> counts(graph_.node_count());
    for (const Node sample : samples) {
      if (ways.previous[sample] != no_node) ++counts[ways.previous[sample]];
    }
    for (std::size_t i = ways.order.size(); i-- > 0;) {
      const Node node = ways.order[i];
      if (counts[node] != 0 && ways.previous[node] != node) counts[ways.previous[node]] += counts[node];
    }
    return counts;
  }

  // The end of the way that most samples take, short of the links of a list or tree. Or no_node, if they take too many.
  Node fan_out(const ShortestWays& ways, std::span<const Node> samples) const {
    const LargeVector<std::uint8_t> counts = samples_beyond(ways, samples);
    Node busiest = no_node;
    const auto consider = [&](Node node, Node from) {
      if (node == no_node || counts[node] < least_samples_at_a_cut || ways.previous[node] != from) return;
      if (busiest == no_node || counts[node] > counts[busiest]) busiest = node;
    };
    for (const Root& root : graph_.roots) consider(root.node, root.node);
    std::vector<Node> way;
    while (busiest != no_node && way.size() < most_steps_to_a_cut) {
      const Node from = way.emplace_back(std::exchange(busiest, no_node));
      for (const Node next : graph_.references(from)) {
        if (next != from) consider(next, from);
      }
    }
    if (way.empty()) return no_node;
    std::size_t end = way.size() - 1;
    while (end > 0 && are_links(way[end - 1], way[end])) --end;
    const bool is_first_link = end + 1 < way.size();
    if (is_first_link && end > 0 && !graph_.is_class_or_loader(way[end - 1]) && !is_of_the_program(way[end - 1])) --end;
    return graph_.is_class_or_loader(way[end]) ? no_node : way[end];
  }

  // Names a cut by the last static field or root on its path, and by the last field of the program's own after that.
  std::pair<Node, std::string> holder_of(Node cut) const {
    Node in_field = no_node;
    Node node = cut;
    for (Node from = paths_.previous(node); from != node && graph_.described_class(from) == nullptr;
         from = paths_.previous(node = from)) {
      if (in_field == no_node && is_of_the_program(from) && !are_links(from, node)) in_field = node;
    }
    if (in_field == no_node) return {node, paths_.describe_arrival(node)};
    return {in_field, fmt::format("{} of {} under {}", paths_.describe_arrival(in_field),
                                  graph_.describe(paths_.previous(in_field)), paths_.describe_arrival(node))};
  }

  Sharing describe(std::span<const Node> cuts, std::uint64_t freed_bytes) const {
    std::vector<Position> positions;
    for (const Node cut : cuts) positions.push_back(std::ranges::find(tree_.nodes, cut) - tree_.nodes.begin());
    Sharing sharing{.retained_bytes = freed_bytes, .shared_bytes = freed_bytes, .path = paths_.path_to(cuts.front())};
    std::vector<Node> holders;
    for (const Position position : positions) {
      const auto dominates = [&](Position other) { return other < position && position < tree_.ends[other]; };
      if (std::ranges::any_of(positions, dominates)) continue;
      auto [holder, held_by] = holder_of(tree_.nodes[position]);
      const std::size_t index = std::ranges::find(holders, holder) - holders.begin();
      if (index == holders.size()) {
        holders.push_back(holder);
        sharing.members.push_back({std::move(held_by), graph_.describe(holder)});
      }
      sharing.members[index].retained_bytes += tree_.retained_bytes(position);
      sharing.shared_bytes -= tree_.retained_bytes(position);
    }
    return sharing;
  }

  const HeapGraph& graph_;
  const DominatorTree& tree_;
  const StrongPaths& paths_;
};

}  // namespace

std::optional<Sharing> find_sharing(const HeapGraph& graph, const DominatorTree& tree, const StrongPaths& paths,
                                    DominatorTree::Position top) {
  return SharingSearch(graph, tree, paths).run(top);
}

}  // namespace jmemcheck::heap_dump
