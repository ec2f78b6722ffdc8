#include "jmem/strings/string_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "jmem/support/check.hpp"

namespace jmem {

std::size_t StringSet::capacity_for(std::size_t size) {
  constexpr std::size_t kSmallestCapacity = 8;
  return size == 0 ? 0 : std::max(std::bit_ceil(2 * size), kSmallestCapacity);
}

void StringSet::add(Entry entry) {
  if (2 * ++size_ > capacity()) rebuild(capacity_for(size_));
  place(entry);
}

void StringSet::add_all(std::span<const Entry> entries) {
  constexpr std::size_t kAhead = 16;
  size_ += entries.size();
  if (2 * size_ > capacity()) rebuild(capacity_for(size_));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i + kAhead < entries.size()) __builtin_prefetch(&entries_[entries[i + kAhead].hash & (capacity() - 1)]);
    place(entries[i]);
  }
}

void StringSet::rebuild(std::size_t capacity) {
  for (const Entry entry : std::exchange(entries_, Entries(capacity))) {
    if (entry.string != kNull) place(entry);
  }
  hinted_start_.store(std::bit_cast<std::uintptr_t>(entries_.data()), std::memory_order_relaxed);
  hinted_mask_.store(std::max<std::size_t>(capacity, 1) - 1, std::memory_order_relaxed);
}

void StringSet::place(Entry entry) {
  const std::size_t mask = capacity() - 1;
  std::size_t i = entry.hash & mask;
  while (entries_[i].string != kNull) i = (i + 1) & mask;
  entries_[i] = entry;
}

void StringSet::verify() const {
  std::size_t counted = 0;
  for (const Entry entry : entries_) counted += entry.string != kNull ? 1 : 0;
  JMEM_CHECK(counted == size_ && 2 * size_ <= capacity(), "a string set has {} of {} entries in use, and counts {}",
             counted, capacity(), size_);
  for (const Entry entry : entries_) {
    JMEM_CHECK(entry.string == kNull || find(entry.hash, [&](Ref other) { return other == entry.string; }) != kNull,
               "a probe does not reach string {}", word_index(entry.string));
  }
}

}  // namespace jmem
