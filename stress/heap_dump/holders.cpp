#include "stress/heap_dump/holders.hpp"

#include <algorithm>
#include <numeric>

namespace jmemcheck::heap_dump {
namespace {

constexpr std::size_t most_content_classes = 8;
constexpr std::size_t most_referrers = 4;
constexpr int most_descents = 32;
constexpr double nearly_all = 0.8;

}  // namespace

std::vector<HolderSearch::Found> HolderSearch::heaviest(std::size_t most, const Weight& weight) const {
  std::vector<Found> found;
  const auto sort = [&] {
    std::ranges::stable_sort(found, std::greater(), [&](const Found& one) { return weight(one.position); });
  };
  std::uint64_t weight_to_beat = 0;
  for (Position position = 1; position < tree_.nodes.size();) {
    if (graph_.is_class_or_loader(tree_.nodes[position])) {
      ++position;
      continue;
    }
    if (weight(position) > weight_to_beat) {
      found.push_back({position, position});
      sort();
      if (found.size() > most) found.pop_back();
      if (found.size() == most) weight_to_beat = weight(found.back().position);
    }
    position = tree_.ends[position];
  }
  for (Found& one : found) one = descend(one.position, weight);
  sort();
  return found;
}

HolderSearch::Found HolderSearch::descend(Position candidate, const Weight& weight) const {
  Found found{candidate, candidate};
  const double enough = nearly_all * static_cast<double>(weight(candidate));
  for (int descents = 0; descents < most_descents; ++descents) {
    Position child = found.fan_out + 1;
    while (child < tree_.ends[found.fan_out] && static_cast<double>(weight(child)) < enough) child = tree_.ends[child];
    if (child == tree_.ends[found.fan_out]) break;
    const Node above = tree_.nodes[found.fan_out];
    const bool is_class = graph_.described_class(above) != nullptr;
    const bool is_list_link = graph_.class_indices[above] == graph_.class_indices[tree_.nodes[child]] && !is_class;
    if (is_list_link) break;
    if (is_class) found.position = child;  // a static field further down is the better culprit
    found.fan_out = child;
  }
  return found;
}

std::vector<std::string> HolderSearch::static_fields_and_roots(Node node) const {
  std::vector<std::string> referrers;
  const auto has_room = [&] { return referrers.size() < most_referrers; };
  for (const HeapClass& type : graph_.classes) {
    if (type.object == no_node || !paths_.is_reachable(type.object)) continue;
    const std::span<const Node> references = graph_.references(type.object);
    for (std::size_t slot = 0; slot < references.size() && has_room(); ++slot) {
      if (references[slot] == node && graph_.static_field_name(type.object, slot))
        referrers.push_back(graph_.describe_slot(type.object, slot));
    }
  }
  if (referrers.empty()) {
    const Node from = paths_.previous(node);
    referrers.push_back(paths_.describe_arrival(node) + (from != node ? " of " + graph_.describe(from) : ""));
  }
  for (const Root& root : graph_.roots) {
    if (root.node != node || !has_room()) continue;
    std::string text = heap_dump::describe(root);
    if (std::ranges::find(referrers, text) == referrers.end()) referrers.push_back(std::move(text));
  }
  return referrers;
}

Holder HolderSearch::describe(const Found& found) const {
  const Node node = tree_.nodes[found.position];
  const std::vector<std::string> referrers = static_fields_and_roots(node);
  return {.object = graph_.describe(node),
          .id = graph_.ids[node],
          .held_by = referrers.front(),
          .also_held_by = {referrers.begin() + 1, referrers.end()},
          .retained = {tree_.ends[found.position] - found.position, tree_.retained_bytes(found.position)},
          .contents = contents(found.position),
          .path = paths_.path_to(tree_.nodes[found.fan_out])};
}

std::vector<ClassAmount> HolderSearch::contents(Position top, std::span<const Found> excluded) const {
  std::vector<Amount> amounts(graph_.classes.size());
  Position position = std::max<Position>(top, 1);
  const auto add_until = [&](Position end) {
    for (; position < end; ++position) {
      amounts[tree_.class_in_turn(graph_, position)].add(tree_.bytes_before[position + 1] -
                                                         tree_.bytes_before[position]);
    }
  };
  std::vector<Found> in_order(excluded.begin(), excluded.end());
  std::ranges::sort(in_order, {}, &Found::position);
  for (const Found& skipped : in_order) {
    add_until(skipped.position);
    position = tree_.ends[skipped.position];
  }
  add_until(tree_.ends[top]);

  std::vector<ClassIndex> order(amounts.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](ClassIndex index) { return amounts[index].objects == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](ClassIndex index) { return amounts[index].bytes; });
  order.resize(std::min(order.size(), most_content_classes));
  std::vector<ClassAmount> largest;
  largest.reserve(order.size());
  for (const ClassIndex index : order) largest.push_back({std::string(graph_.classes[index].name), amounts[index]});
  return largest;
}

}  // namespace jmemcheck::heap_dump
