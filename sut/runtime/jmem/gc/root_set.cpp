#include "jmem/gc/root_set.hpp"

#include <algorithm>

#include "jmem/threads/thread.hpp"

namespace jmem {

void RootSet::remove(CollectionParticipant& participant) {
  // The newest usually goes first.
  const auto found = std::find(participants_.rbegin(), participants_.rend(), &participant);
  JMEM_CHECK(found != participants_.rend(), "a participant was removed that had not been added");
  participants_.erase(std::next(found).base());
}

bool RootSet::holds_softly() const { return std::ranges::any_of(participants_, &CollectionParticipant::holds_softly); }

void RootSet::release_soft(Thread& requester) {
  for (CollectionParticipant* participant : participants_) participant->release_soft(requester);
}

void RootSet::visit_strong(SlotVisitor&& visitor) {
  for (Thread* thread : safepoint_.threads()) thread->locks_.visit(visitor);
  for (Thread* thread : safepoint_.threads()) thread->locals_.visit(visitor);
  for (CollectionParticipant* participant : participants_) participant->visit_roots(visitor);
}

void RootSet::settle_weak(Tracer& tracer) {
  trace_dependents(tracer);
  for (CollectionParticipant* participant : participants_) participant->clear_weak(tracer);
  for (CollectionParticipant* participant : participants_) participant->resurrect(tracer);
  trace_dependents(tracer);
  for (CollectionParticipant* participant : participants_) participant->sweep(tracer);
}

void RootSet::trace_dependents(Tracer& tracer) {
  for (bool reached_more = true; reached_more;) {
    reached_more = false;
    for (CollectionParticipant* participant : participants_) reached_more |= participant->trace_dependents(tracer);
  }
}

void RootSet::visit_weak(SlotVisitor&& visitor) {
  for (CollectionParticipant* participant : participants_) participant->visit_weak_roots(visitor);
}

void RootSet::finish_collection(CollectionKind kind, Thread& requester) {
  for (CollectionParticipant* participant : participants_) participant->finish_collection(kind, requester);
  adopt(requester.remembered_);
  requester.remembered_.clear();
}

void RootSet::adopt(const RememberedSet& of_thread) {
  for (Ref* slot : of_thread.slots()) remembered_.add(slot);
}

RememberedSet& RootSet::remembered_by(Thread& thread) { return thread.remembered_; }

void RootSet::retire_tlabs() {
  for (Thread* thread : safepoint_.threads()) thread->retire_tlab();
}

void RootSet::verify() const {
  for (const Thread* thread : safepoint_.threads()) {
    JMEM_CHECK(thread->tlab_.unused().empty(), "a thread kept {} words of eden through a collection",
               thread->tlab_.unused().size_words());
  }
  for (const CollectionParticipant* participant : participants_) participant->verify();
}

}  // namespace jmem
