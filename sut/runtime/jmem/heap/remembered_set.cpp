#include "jmem/heap/remembered_set.hpp"

#include <algorithm>
#include <utility>

namespace jmem {

void RememberedSet::swap(RememberedSet& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(top_, other.top_);
  std::swap(end_, other.end_);
}

void RememberedSet::make_room() noexcept {
  constexpr std::size_t kFewSlots = 1 << 16;
  if (slots().size() >= kFewSlots) {
    std::sort(start_.get(), top_);
    top_ = std::unique(start_.get(), top_);
  }
  const std::size_t capacity = std::max<std::size_t>(4 * slots().size(), 64);
  if (capacity <= static_cast<std::size_t>(end_ - start_.get())) return;
  auto larger = std::make_unique_for_overwrite<Ref*[]>(capacity);
  top_ = std::copy(start_.get(), top_, larger.get());
  start_ = std::move(larger);
  end_ = start_.get() + capacity;
}

}  // namespace jmem
