#include "stress/heap_dump/id_index.hpp"

#include <numeric>
#include <utility>

namespace jmemcheck::heap_dump {

IdIndex::IdIndex(std::span<const std::uint64_t> ids) : ids_(ids), by_id_(ids.size()) {
  if (ids.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(ids);
  lowest_ = lowest;
  while ((highest - lowest) >> shift_ > ids.size()) ++shift_;
  range_count_ = ((highest - lowest) >> shift_) + 1;

  // A counting sort into ranges, which leaves each range in file order: usually sorted already.
  range_starts_.resize(range_count_ + 1);
  for (const std::uint64_t id : ids) ++range_starts_[range_of(id)];
  std::partial_sum(range_starts_.begin(), range_starts_.end(), range_starts_.begin());
  for (Node node = ids.size(); node-- > 0;) by_id_[--range_starts_[range_of(ids[node])]] = node;
  const auto key = [&](Node node) { return std::pair(ids[node], node); };
  for (std::uint64_t range = 0; range < range_count_; ++range) {
    const std::span nodes(by_id_.data() + range_starts_[range], by_id_.data() + range_starts_[range + 1]);
    if (!std::ranges::is_sorted(nodes, {}, key)) std::ranges::sort(nodes, {}, key);
  }
}

void IdIndex::prefetch(std::span<const std::uint64_t> ids) const {
  if (range_count_ == 0) return;
  const auto start = [&](std::uint64_t id) { return &range_starts_[std::min(range_of(id), range_count_ - 1)]; };
  for (const std::uint64_t id : ids) __builtin_prefetch(start(id));
  for (const std::uint64_t id : ids) __builtin_prefetch(&by_id_[*start(id)]);
  for (const std::uint64_t id : ids) __builtin_prefetch(&ids_[by_id_[*start(id)]]);
}

}  // namespace jmemcheck::heap_dump
