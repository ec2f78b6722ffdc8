#include "stress/heap_dump/id_index.hpp"

#include <utility>

namespace jmemcheck::heap_dump {

IdIndex::IdIndex(std::span<const std::uint64_t> ids) : ids_(ids), by_id_(ids.size()) {
  if (ids.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(ids);
  lowest_ = lowest;
  std::uint64_t offset_bits = std::uint64_t{1} << 16;
  for (const std::uint64_t id : ids) offset_bits |= id - lowest;
  shift_ += std::countr_zero(offset_bits);
  while ((highest - lowest) >> shift_ > ids.size() / 2 + 1) ++shift_;
  range_count_ = ((highest - lowest) >> shift_) + 1;

  // A counting sort into ranges, which leaves each range in file order: usually sorted already.
  ranges_.resize(range_count_ + 1);
  for (const std::uint64_t id : ids) ++ranges_[range_of(id)].start;
  for (std::uint32_t total = 0; Range & range : ranges_) range.start = total += range.start;
  for (Node node = ids.size(); node-- > 0;) by_id_[--ranges_[range_of(ids[node])].start] = node;
  for (std::uint64_t range = 0; range < range_count_; ++range) order(range);
}

void IdIndex::order(std::uint64_t range) {
  const std::span nodes(by_id_.data() + ranges_[range].start, by_id_.data() + ranges_[range + 1].start);
  const auto key = [&](Node node) { return std::pair(ids_[node], node); };
  if (!std::ranges::is_sorted(nodes, {}, key)) std::ranges::sort(nodes, {}, key);
  std::uint64_t& bits = ranges_[range].bits;
  for (Node expected = nodes.empty() ? 0 : nodes.front(); const Node node : nodes) {
    if (node != expected++ || (bit_of(ids_[node]) & ~bits) == 0) return;
    bits |= bit_of(ids_[node]);
  }
  ranges_[range].first_node = nodes.empty() ? 0 : nodes.front();
}

Node IdIndex::search(std::uint64_t id) const {
  const auto end = by_id_.begin() + ranges_[range_of(id) + 1].start;
  const auto found = std::partition_point(by_id_.begin() + ranges_[range_of(id)].start, end,
                                          [&](Node node) { return ids_[node] < id; });
  return found != end && ids_[*found] == id ? *found : no_node;
}

void IdIndex::prefetch(std::span<const std::uint64_t> ids) const {
  if (range_count_ == 0) return;
  const auto range = [&](std::uint64_t id) { return &ranges_[std::min(range_of(id), range_count_ - 1)]; };
  for (const std::uint64_t id : ids) __builtin_prefetch(range(id));
  for (const std::uint64_t id : ids) {
    if (range(id)->first_node == no_node) __builtin_prefetch(&by_id_[range(id)->start]);
  }
  for (const std::uint64_t id : ids) {
    if (range(id)->first_node == no_node) __builtin_prefetch(&ids_[by_id_[range(id)->start]]);
  }
}

}  // namespace jmemcheck::heap_dump
