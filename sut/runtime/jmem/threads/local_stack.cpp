#include "jmem/threads/local_stack.hpp"

namespace jmem {

LocalStack::LocalStack() : top_(add_segment(nullptr)->slots.data()) {}

LocalStack::Segment& LocalStack::top_segment() const {
  return *reinterpret_cast<Segment*>(reinterpret_cast<std::uintptr_t>(top_) / kSegmentBytes * kSegmentBytes);
}

LocalStack::Segment* LocalStack::add_segment(Segment* previous) {
  Segment* const segment = segments_.emplace_back(std::make_unique<Segment>()).get();
  segment->previous = previous;
  return segment;
}

Ref* LocalStack::next_segment() noexcept {
  Segment& full = top_segment();
  if (full.next == nullptr) full.next = add_segment(&full);
  return full.next->slots.data();
}

bool LocalStack::is_newest(const Ref* slot) const {
  const Segment& segment = top_segment();
  if (top_ != segment.slots.data()) return slot == top_ - 1;
  return segment.previous != nullptr && slot == &segment.previous->slots.back();
}

void LocalStack::visit(SlotVisitor& visitor) {
  Segment& last = top_segment();
  for (Segment* full = segments_.front().get(); full != &last; full = full->next) visitor.visit(full->slots);
  visitor.visit(std::span(last.slots.data(), top_));
}

}  // namespace jmem
