// Everything that refers into the heap from outside it, and the remembered sets: what a collection starts from.
// Threading: needs a pause or Safepoint::exclude_collections().
#pragma once

#include <vector>

#include "jmem/gc/participant.hpp"
#include "jmem/heap/heap.hpp"
#include "jmem/heap/remembered_set.hpp"
#include "jmem/threads/safepoint.hpp"

namespace jmem {

// The part of a SlotVisitor that is the same in all of them: `on_slot(Ref&)` does the rest.
template <typename OnSlot>
class SlotFunction final : public SlotVisitor {
 public:
  SlotFunction(CollectionKind kind, const Heap& heap, OnSlot on_slot)
      : kind_(kind), memory_(heap.objects()), young_start_(heap.young_start()), on_slot_(on_slot) {}

  void visit(std::span<Ref> slots) override {
    for (Ref& slot : slots) on_slot_(slot);
  }
  CollectionKind kind() const override { return kind_; }
  bool is_young(Ref object) const override { return memory_.locate(object) >= young_start_; }

 private:
  CollectionKind kind_;
  ObjectMemory memory_;
  Ref young_start_;
  OnSlot on_slot_;
};

// For weak slots, once the handles are up to date. `current(Ref)` gives an object's new place, or null if it is dead.
template <typename Current>
auto weak_slot_updater(CollectionKind kind, const Heap& heap, Current current) {
  return SlotFunction(kind, heap, [memory = heap.objects(), current](Ref& slot) {
    if (!memory.is_handle(slot)) {
      slot = current(slot);
    } else if (memory.locate(slot) == kNull) {
      slot = kNull;
    }
  });
}

class RootSet {
 public:
  explicit RootSet(const Safepoint& safepoint) : safepoint_(safepoint) {}

  void add(CollectionParticipant& participant) { participants_.push_back(&participant); }
  void remove(CollectionParticipant& participant);

  bool holds_softly() const;
  void release_soft(Thread& requester);
  void visit_strong(SlotVisitor&& visitor);
  // The steps of CollectionParticipant from trace_dependents to sweep.
  void settle_weak(Tracer& tracer);
  void visit_weak(SlotVisitor&& visitor);
  void finish_collection(CollectionKind kind, Thread& requester);

  // The collector's own set: slots that outlasted a young collection or the thread that stored to them.
  RememberedSet& remembered() { return remembered_; }
  void adopt(const RememberedSet& of_thread);
  // Hands each set's slots to `use(std::span<Ref* const>)` and empties it. Meanwhile `use` may add to remembered().
  template <typename Use>
  void consume_remembered(Use use) {
    carried_over_.swap(remembered_);
    for (Thread* thread : safepoint_.threads()) {
      use(remembered_by(*thread).slots());
      remembered_by(*thread).clear();
    }
    use(carried_over_.slots());
    carried_over_.clear();
  }

  void retire_tlabs();
  void verify() const;

 private:
  static RememberedSet& remembered_by(Thread& thread);
  void trace_dependents(Tracer& tracer);

  const Safepoint& safepoint_;
  std::vector<CollectionParticipant*> participants_;
  RememberedSet remembered_;
  RememberedSet carried_over_;  // empty between collections, and kept for its memory
};

}  // namespace jmem
