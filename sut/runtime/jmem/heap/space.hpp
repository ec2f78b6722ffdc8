// A contiguous part of the heap that is filled by advancing one pointer.
//
//   start           top              end                       limit
//     | objects ...  | may be handed out | reserved addresses only |
//
// Invariant: start <= top <= end <= limit, all word indices. Memory past both top and dirty_end reads as zeros, except
// just behind an object that a collection copied.
// Threading: any thread may allocate and give back. All else happens at a safepoint.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "jmem/object/ref.hpp"
#include "jmem/support/virtual_memory.hpp"

namespace jmem {

class Space {
 public:
  // What checked builds write over freed memory. As a class word or a Ref it is out of range in most heaps.
  static constexpr unsigned char kPoison = 0xDB;

  Space(VirtualMemory& memory, WordRange reserved)
      : memory_(memory),
        reserved_(reserved),
        top_(reserved.start),
        end_(reserved.start),
        dirty_end_(reserved.start),
        highest_top_(reserved.start) {}

  WordRange reserved() const { return reserved_; }
  WordRange used() const { return {reserved_.start, top_.load()}; }
  std::size_t used_words() const { return used().size_words(); }
  std::size_t free_words() const { return end_ - top_.load(); }

  // As many words as there are, up to `most_words`; an empty range if there are fewer than `least_words`.
  WordRange allocate(std::size_t least_words, std::size_t most_words) {
    std::size_t top = top_.load();
    while (end_ - top >= least_words) {
      const std::size_t new_top = std::min(top + most_words, end_);
      if (top_.compare_exchange_weak(top, new_top)) return {top, new_top};
    }
    return {};
  }

  // Succeeds if nothing was allocated after the range.
  bool give_back(WordRange range) { return top_.compare_exchange_strong(range.end, range.start); }

  // The part of a newly allocated range that is not known to be zero.
  WordRange dirty_part(WordRange range) const { return {range.start, std::clamp(dirty_end_, range.start, range.end)}; }

  // Says where the objects end after a collection. Nothing more can be allocated until allow() is called.
  void set_top(std::size_t top);
  void clear() { set_top(reserved_.start); }
  void allow(std::size_t free_words) { end_ = std::min(top_.load() + free_words, reserved_.end); }

  // All that has ever held an object.
  WordRange ever_used() const { return {reserved_.start, std::max(highest_top_, top_.load())}; }
  // Words that were touched or may be before the next collection.
  std::size_t footprint_words() const { return std::max(dirty_end_, end_) - reserved_.start; }
  // Returns touched pages past `end` to the system, about `most_words` of them if there are so many.
  void release_unused(std::size_t most_words);

  void verify(const char* name) const;

 private:
  VirtualMemory& memory_;
  const WordRange reserved_;
  std::atomic<std::size_t> top_;
  std::size_t end_;
  std::size_t dirty_end_;
  std::size_t highest_top_;
};

}  // namespace jmem
