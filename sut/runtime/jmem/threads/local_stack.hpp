// The slots behind a thread's Locals: a stack that grows in segments, so that a slot never moves.
//
// A segment is aligned to its size and its last slot is never used. The address of the top therefore tells when the
// segment is full, and popping is one store even across segments.
// Invariant: every segment before the one that holds the top is full.
// Threading: owner only, and the collector at a safepoint.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "jmem/gc/participant.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {

class LocalStack {
 public:
  LocalStack();

  Ref* push(Ref value) {
    Ref* slot = top_;
    if (reinterpret_cast<std::uintptr_t>(slot + 1) % kSegmentBytes == 0) [[unlikely]] {
      slot = next_segment();
    }
    *slot = value;
    top_ = slot + 1;
    return slot;
  }

  void pop(Ref* newest) { top_ = newest; }

  bool is_newest(const Ref* slot) const;
  bool empty() const { return top_ == segments_.front()->slots.data(); }
  void visit(SlotVisitor& visitor);

 private:
  static constexpr std::size_t kSegmentBytes = 2048;

  struct alignas(kSegmentBytes) Segment {
    Segment* previous;
    Segment* next;
    std::array<Ref, (kSegmentBytes - 2 * sizeof(void*)) / sizeof(Ref) - 1> slots;
  };
  static_assert(sizeof(Segment) == kSegmentBytes);

  Segment& top_segment() const;
  Segment* add_segment(Segment* previous);
  // The first slot after the full segment that holds the top.
  [[gnu::cold]] Ref* next_segment() noexcept;

  std::vector<std::unique_ptr<Segment>> segments_;
  Ref* top_;
};

}  // namespace jmem
