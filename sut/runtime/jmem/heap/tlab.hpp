// A thread-local allocation buffer: a slice of eden that one thread allocates from without locking.
//
//                top_            zeroed_end_          end_
//   objects ...   | zeroed, unused  | not yet zeroed   |
//
// A small instance zeroes itself with a store or two, so the cursor may pass zeroed_end_. For all other objects,
// zeroing runs a little ahead of the cursor, so that the memory is still in the nearest cache when it is used.
// Invariant: top_ and zeroed_end_ are at most end_, all word indices. A retired buffer has all three 0.
// Threading: owner only, except that the collector retires it at a safepoint.
#pragma once

#include <algorithm>
#include <cstddef>

#include "jmem/object/ref.hpp"
#include "jmem/support/units.hpp"

namespace jmem {

class Tlab {
 public:
  // The most that a small instance has, and zeroes.
  static constexpr std::size_t kSmallWords = 5;

  // Neither test below may admit an object of `large_object_words`, because the fast paths do not look for one.
  explicit Tlab(std::size_t large_object_words)
      : ahead_words_(std::min(kZeroAheadBytes / kWordBytes, large_object_words - 1)) {}

  bool has_room_for_small() const { return top_ < small_end_; }
  bool has_zeroed(std::size_t size_words) const { return top_ + size_words <= zeroed_end_; }

  Ref take(std::size_t size_words) {
    const std::size_t start = top_;
    top_ = start + size_words;
    return ref_at(start);
  }

  WordRange unused() const { return {top_, end_}; }
  void reset(WordRange range) {
    top_ = zeroed_end_ = range.start;
    end_ = range.end;
    small_end_ = ahead_words_ >= kSmallWords ? saturating_sub(end_, kSmallWords - 1) : 0;
  }

  // Moves the zeroed part's end to a little past an object of that size, or as near as fits. The caller zeroes the
  // result.
  WordRange extend_zeroed(std::size_t size_words) {
    const std::size_t start = std::max(top_, zeroed_end_);
    zeroed_end_ = std::clamp(top_ + size_words + ahead_words_, start, end_);
    return {start, zeroed_end_};
  }
  // What the next extension is likely to cover.
  WordRange next_to_zero() const { return {zeroed_end_, std::min(zeroed_end_ + ahead_words_, end_)}; }

 private:
  static constexpr std::size_t kZeroAheadBytes = 2 * kKiB;

  std::size_t top_ = 0;
  std::size_t small_end_ = 0;  // the first cursor that lacks kSmallWords behind it
  std::size_t zeroed_end_ = 0;
  std::size_t end_ = 0;
  const std::size_t ahead_words_;
};

}  // namespace jmem
