// One handle for each object, for a runtime whose references are handles: moving an object then changes only its entry.
//
//   reference N  ->  entries[N - first]  ->  the object
//
// Invariant: an entry is null exactly while its handle is free. Every handle of a young object is in `recent_`, so a
// young collection looks at no others.
// Threading: a thread takes handles in batches, and needs no lock to use one. All else happens at a safepoint, when
// every batch has been handed back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "jmem/object/ref.hpp"

namespace jmem {

class HandlePool {
 public:
  // `entries` has room for as many objects as there can be.
  HandlePool(Ref* entries, std::size_t first_handle) : entries_(entries), first_handle_(first_handle) {}

  struct Batch {
    bool is_spent() const { return used == taken; }

    std::array<std::uint32_t, 128> indices;
    std::size_t used = 0;
    std::size_t taken = 0;
  };

  // Takes the batch back, and fills it with up to `wanted` free handles.
  void renew(Batch& batch, std::size_t wanted);
  // Requires a batch that is not spent.
  Ref add(Ref object, Batch& batch) const {
    const std::uint32_t index = batch.indices[batch.used++];
    entries_[index] = object;
    return ref_at(first_handle_ + index);
  }

  std::size_t ever_used() const { return highest_count_; }
  // Those in batches count too.
  std::size_t size() const { return highest_count_ - free_.size(); }

  // For both, `current(Ref)` gives an object's new place, or null if it is dead, which frees its handle.
  template <typename Current>
  void update_young(Ref young_start, Current current) {
    std::erase_if(recent_, [&](std::uint32_t index) { return update(index, current) < young_start; });
  }
  // No object may be young afterwards.
  template <typename Current>
  void update_all(Current current) {
    for (std::uint32_t index = 0; index < highest_count_; ++index) {
      if (entries_[index] != kNull) update(index, current);
    }
    recent_.clear();
  }

  void verify(Ref young_start) const;

 private:
  template <typename Current>
  Ref update(std::uint32_t index, Current current) {
    entries_[index] = current(entries_[index]);
    if (entries_[index] == kNull) free_.push_back(index);
    return entries_[index];
  }

  Ref* const entries_;
  const std::size_t first_handle_;
  std::mutex mutex_;
  std::uint32_t highest_count_ = 0;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> recent_;
};

}  // namespace jmem
