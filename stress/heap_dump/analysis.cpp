#include "stress/heap_dump/analysis.hpp"

#include <algorithm>
#include <map>

#include "stress/heap_dump/diagnosis.hpp"
#include "stress/heap_dump/holders.hpp"
#include "stress/heap_dump/sharing.hpp"

namespace jmemcheck::heap_dump {
namespace {

using Position = DominatorTree::Position;

constexpr std::size_t most_holders = 10;

// Indexed by class, and as yet without names.
std::vector<ClassAmount> amounts_by_class(const HeapGraph& graph, const DominatorTree& tree) {
  std::vector<ClassAmount> rows(graph.classes.size());
  for (Node node = 0; node < graph.node_count(); ++node)
    rows[graph.class_indices[node]].amount.add(graph.shallow_bytes(node));
  std::vector<Position> counted_until(graph.classes.size());
  for (Position position = 1; position < tree.nodes.size(); ++position) {
    const ClassIndex index = tree.class_in_turn(graph, position);
    if (position < counted_until[index]) continue;
    rows[index].retained_bytes += tree.retained_bytes(position);
    counted_until[index] = tree.ends[position];
  }
  return rows;
}

ClassAmount largest_class_object(const HeapGraph& graph, const DominatorTree& tree) {
  ClassAmount largest;
  for (Position position = 1; position < tree.nodes.size(); ++position) {
    if (tree.retained_bytes(position) <= largest.retained_bytes) continue;
    if (const HeapClass* described = graph.described_class(tree.nodes[position])) {
      largest = {std::string(described->name), {}, tree.retained_bytes(position)};
    }
  }
  return largest;
}

template <class Counts>
auto largest_count(const Counts& counts) {
  return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
}

LoaderSummary summarise_loaders(const HeapGraph& graph, const StrongPaths& paths,
                                const std::vector<ClassAmount>& by_class) {
  LoaderSummary summary;
  std::map<Node, std::uint64_t> classes_by_loader;
  std::map<std::string_view, std::uint64_t> definitions;
  for (const HeapClass& type : graph.classes) {
    if (type.loader == no_node || !paths.is_reachable(type.loader) || type.name.ends_with("[]") ||
        graph.class_of(type.loader).name.ends_with(".reflect.DelegatingClassLoader")) {
      continue;
    }
    ++summary.classes;
    ++classes_by_loader[type.loader];
    ++definitions[type.name];
  }
  summary.loaders = classes_by_loader.size();
  if (summary.loaders == 0) return summary;

  std::map<ClassIndex, std::uint64_t> loaders_by_class;
  for (const auto& [loader, classes] : classes_by_loader) ++loaders_by_class[graph.class_indices[loader]];
  const auto [commonest, loader_count] = largest_count(loaders_by_class);
  summary.commonest = {std::string(graph.classes[commonest].name),
                       {loader_count, loader_count * graph.classes[commonest].instance_bytes},
                       by_class[commonest].retained_bytes};
  std::tie(summary.most_defined_class, summary.most_definitions) = largest_count(definitions);
  const auto [busiest, class_count] = largest_count(classes_by_loader);
  summary.most_classes_in_one_loader = class_count;

  // The first and the last loader may be held for reasons of their own; one from the middle is typical.
  std::vector<Node> alike;
  for (const auto& [loader, classes] : classes_by_loader) {
    if (graph.class_indices[loader] == commonest) alike.push_back(loader);
  }
  summary.path = paths.path_to(loader_count >= many_loaders ? alike[alike.size() / 2] : busiest);
  return summary;
}

DirectSummary summarise_direct_buffers(const HeapGraph& graph, const DominatorTree& tree, const HolderSearch& search) {
  DirectSummary summary;
  if (graph.direct_buffers.empty()) return summary;
  std::vector<bool> is_buffer(graph.node_count());
  for (const DirectBuffer& buffer : graph.direct_buffers) {
    summary.buffers.add(buffer.capacity_bytes);
    is_buffer[buffer.node] = true;
  }
  std::vector<Position> positions;
  std::vector<std::uint64_t> capacity_before{0};
  for (Position position = 1; position < tree.nodes.size(); ++position) {
    if (!is_buffer[tree.nodes[position]]) continue;
    summary.live_buffers.add(
        std::ranges::lower_bound(graph.direct_buffers, tree.nodes[position], {}, &DirectBuffer::node)->capacity_bytes);
    positions.push_back(position);
    capacity_before.push_back(summary.live_buffers.bytes);
  }
  const auto before = [&](Position position) {
    return capacity_before[std::ranges::lower_bound(positions, position) - positions.begin()];
  };
  const auto capacity = [&](Position position) { return before(tree.ends[position]) - before(position); };
  for (const HolderSearch::Found& found : search.heaviest(1, capacity)) {
    summary.holder = search.describe(found);
    summary.held_bytes = capacity(found.position);
  }
  return summary;
}

}  // namespace

Analysis analyse(const HeapGraph& graph) {
  const DominatorTree tree = build_dominator_tree(graph);
  const StrongPaths paths(graph);
  const HolderSearch search(graph, tree, paths);

  Analysis analysis{.vm = graph.vm,
                    .vm_fits_addresses = graph.vm_fits_addresses,
                    .live = {tree.nodes.size() - 1, tree.retained_bytes(0)},
                    .missing_objects = graph.missing_objects};
  const std::vector<ClassAmount> by_class = amounts_by_class(graph, tree);
  for (ClassIndex index = 0; index < by_class.size(); ++index) {
    if (graph.classes[index].object != no_node) ++analysis.class_count;
    if (by_class[index].amount.objects == 0) continue;
    analysis.histogram.emplace_back(by_class[index]).class_name = graph.classes[index].name;
    analysis.all.objects += by_class[index].amount.objects;
    analysis.all.bytes += by_class[index].amount.bytes;
  }
  std::ranges::stable_sort(analysis.histogram, std::greater(), [](const ClassAmount& row) { return row.amount.bytes; });

  const auto largest = search.heaviest(most_holders, [&](Position position) { return tree.retained_bytes(position); });
  for (const HolderSearch::Found& found : largest) analysis.holders.push_back(search.describe(found));
  analysis.other_contents = search.contents(0, largest);
  analysis.largest_class = largest_class_object(graph, tree);
  analysis.sharing = find_sharing(graph, tree, paths, analysis.has_main_holder() ? largest.front().fan_out : 0);
  analysis.loaders = summarise_loaders(graph, paths, by_class);
  analysis.direct = summarise_direct_buffers(graph, tree, search);
  analysis.diagnoses = diagnose(analysis);
  return analysis;
}

}  // namespace jmemcheck::heap_dump
