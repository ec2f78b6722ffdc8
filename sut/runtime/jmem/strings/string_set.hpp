// A hash set of references to strings, with linear probing. An entry holds its string's hash, so a probe reads no
// object but the one that it is after, and the set is rebuilt in a pause without reading any.
//
// Invariant: the capacity is 0 or a power of two, and at most half of it is in use. Entries are never removed singly.
// Threading: none of its own. Any number of threads may find while none changes it.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "jmem/object/ref.hpp"
#include "jmem/support/huge_page_allocator.hpp"

namespace jmem {

class StringSet {
 public:
  struct Entry {
    std::uint32_t hash = 0;
    Ref string = kNull;  // null in an empty entry
  };

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return entries_.size(); }

  // The string with that hash which `matches(Ref)`, or null.
  template <typename Matches>
  Ref find(std::uint32_t hash, Matches matches) const {
    if (size_ == 0) return kNull;
    const std::size_t mask = entries_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      const Entry entry = entries_[i];
      if (entry.string == kNull || (entry.hash == hash && matches(entry.string))) return entry.string;
    }
  }

  // Starts to fetch the entry at which find() would begin. It may run while another thread changes the set.
  void prefetch(std::uint32_t hash) const {
    const std::size_t offset_bytes = (hash & hinted_mask_.load(std::memory_order_relaxed)) * sizeof(Entry);
    __builtin_prefetch(std::bit_cast<const void*>(hinted_start_.load(std::memory_order_relaxed) + offset_bytes));
  }

  // The set must not hold an equal string.
  void add(Entry entry);
  void add_all(std::span<const Entry> entries);

  // Calls `update(Entry&)` on each entry, which may change the reference or set it to null to drop the entry. The set
  // then has room for as many entries as it had, so it neither regrows in a steady state nor stays large after a burst.
  template <typename Update>
  void update_all(Update update) {
    const std::size_t previous_size = size_;
    for (Entry& entry : entries_) {
      if (entry.string == kNull) continue;
      update(entry);
      size_ -= entry.string == kNull ? 1 : 0;
    }
    if (size_ < previous_size || capacity_for(size_) < capacity()) rebuild(capacity_for(previous_size));
  }

  // Empty ones included.
  std::span<const Entry> entries() const { return entries_; }
  void verify() const;

 private:
  using Entries = std::vector<Entry, HugePageAllocator<Entry>>;

  static std::size_t capacity_for(std::size_t size);
  void rebuild(std::size_t capacity);
  void place(Entry entry);

  Entries entries_;
  std::size_t size_ = 0;
  std::atomic<std::uintptr_t> hinted_start_ = 0;
  std::atomic<std::size_t> hinted_mask_ = 0;
};

}  // namespace jmem
