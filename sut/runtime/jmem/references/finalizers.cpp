#include "jmem/references/finalizers.hpp"

#include "jmem/runtime/runtime_parts.hpp"

namespace jmem {

Finalizers::Finalizers(Runtime& runtime) : runtime_(runtime) { runtime_.add_participant(*this); }

Finalizers::~Finalizers() { runtime_.remove_participant(*this); }

void Finalizers::add(const Thread& thread, Ref object, Finalizer& finalizer) {
  JMEM_CHECK(object != kNull && thread.class_of(object).has_finalizer(), "the class of object {} has no finaliser",
             word_index(object));
  const std::lock_guard lock(mutex_);
  waiting_.add({object, &finalizer});
}

std::size_t Finalizers::run_ready(Thread& thread) {
  std::size_t count = 0;
  while (run_one(thread)) ++count;
  return count;
}

bool Finalizers::run_one(Thread& thread) {
  thread.poll();
  if (JMEM_PLANTED(runtime_.config(), kThrowEndsFinalization) && dropped_errors_ > 0) return false;
  std::unique_lock lock(mutex_);
  const std::optional<Entry> entry = ready_.take();
  lock.unlock();
  if (!entry) return false;

  const Local object(thread, entry->object);
  if (JMEM_PLANTED(runtime_.config(), kFinalizerSeesHusk)) {
    for (const Field field : thread.class_of(object).declared_fields()) {
      if (field.kind == Kind::kReference) thread.set<Ref>(object, field, kNull);
    }
  }
  const Error thrown = entry->finalizer->finalize(thread, object);
  if (JMEM_PLANTED(runtime_.config(), kFinalizedAgain)) add(thread, object, *entry->finalizer);
  if (thrown != Error::kNone) ++dropped_errors_;
  return true;
}

// All are sorted out before any is kept, so that objects which refer to each other become ready together.
void Finalizers::resurrect(Tracer& tracer) {
  const CollectionKind kind = tracer.kind();
  waiting_.move_if(kind, ready_, [&](const Entry& entry) { return !tracer.is_reached(entry.object); });
  for (const Entry& entry : ready_.affected_by(kind)) tracer.keep_alive(entry.object);
}

void Finalizers::visit_weak_roots(SlotVisitor& visitor) {
  for (Entry& entry : waiting_.affected_by(visitor.kind())) visitor.visit(entry.object);
  for (Entry& entry : ready_.affected_by(visitor.kind())) visitor.visit(entry.object);
}

void Finalizers::finish_collection(CollectionKind kind, ObjectAccess& objects) {
  const auto age_of = [&](const Entry& entry) {
    return objects.is_young(entry.object) ? EntryFate::kYoung : EntryFate::kOld;
  };
  if (JMEM_PLANTED(runtime_.config(), kPromotedIsFinalized) && kind == CollectionKind::kYoung) {
    waiting_.move_if(kind, ready_, [&](const Entry& entry) { return age_of(entry) == EntryFate::kOld; });
  }
  waiting_.sift(kind, age_of);
  ready_.sift(kind, age_of);
  if (!ready_.empty()) readiness_.call();
}

void Finalizers::verify() const {
  const Ref young_start = runtime_.parts().heap.young_start();
  for (const AgedList<Entry>* list : {&waiting_, &ready_}) {
    list->verify();
    for (const Entry& entry : list->all()) JMEM_CHECK(entry.object != kNull, "an object died before its finaliser ran");
    for (const Entry& entry : list->old()) {
      JMEM_CHECK(entry.object < young_start, "young object {} is listed as old", word_index(entry.object));
    }
  }
}

FinalizerThread::~FinalizerThread() {
  stopping_ = true;
  finalizers_.readiness_.call();
  thread_.join();
}

void FinalizerThread::run() {
  Thread thread(finalizers_.runtime_);
  for (;;) {
    const std::uint64_t calls = finalizers_.readiness_.count();
    if (stopping_) return;
    if (!finalizers_.run_one(thread)) finalizers_.readiness_.wait_past(thread, calls);
  }
}

}  // namespace jmem
