// A thread-local allocation buffer: a slice of eden that one thread allocates from without locking.
//
//                top_            zeroed_end_          end_
//   objects ...   | zeroed, unused  | not yet zeroed   |
//
// Zeroing runs a little ahead of the cursor, so that the memory is still in the nearest cache when it is used.
// Invariant: top_ <= zeroed_end_ <= end_, all word indices. A retired buffer has all three 0.
// Threading: owner only, except that the collector retires it at a safepoint.
#pragma once

#include <algorithm>
#include <cstddef>

#include "jmem/object/ref.hpp"

namespace jmem {

class Tlab {
 public:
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
  }

  // Moves the zeroed part's end to `size_words` past the cursor, or as near as fits. The caller zeroes the result.
  WordRange extend_zeroed(std::size_t size_words) {
    const std::size_t start = zeroed_end_;
    zeroed_end_ = std::min(top_ + size_words, end_);
    return {start, zeroed_end_};
  }

 private:
  std::size_t top_ = 0;
  std::size_t zeroed_end_ = 0;
  std::size_t end_ = 0;
};

}  // namespace jmem
