#include "jmem/references/references.hpp"

#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

constexpr std::array kStrengths{ReferenceKind::kSoft, ReferenceKind::kWeak, ReferenceKind::kPhantom};

ReferenceKind strength_of(const ObjectAccess& objects, Ref reference) {
  const Class& type = objects.class_of(reference);
  JMEM_DCHECK(type.reference_kind() != ReferenceKind::kNone, "{} is not a reference class", type.name());
  return type.reference_kind();
}

}  // namespace

Result<std::unique_ptr<References>> References::install(Runtime& runtime) {
  Error error = Error::kNone;
  const auto define = [&](std::string_view name, const Class* superclass, std::vector<Kind> fields,
                          ReferenceKind strength) {
    const Result<const Class*> type = runtime.classes().define(
        {.name = name, .superclass = superclass, .fields = fields, .reference_kind = strength});
    if (!type.ok()) error = type.error();
    return type.ok() ? type.value() : nullptr;
  };
  const Class* base =
      define("java.lang.ref.Reference", nullptr, {Kind::kReference, Kind::kReference}, ReferenceKind::kNone);
  const Classes classes{{define("java.lang.ref.SoftReference", base, {Kind::kReference}, ReferenceKind::kSoft),
                         define("java.lang.ref.WeakReference", base, {Kind::kInt}, ReferenceKind::kWeak),
                         define("java.lang.ref.PhantomReference", base, {Kind::kInt}, ReferenceKind::kPhantom)},
                        define("java.lang.ref.ReferenceQueue", nullptr, {Kind::kReference}, ReferenceKind::kNone)};
  if (error != Error::kNone) return error;
  return std::unique_ptr<References>(new References(runtime, classes));
}

References::References(Runtime& runtime, const Classes& classes)
    : runtime_(runtime),
      classes_(classes),
      queue_(reference_class(ReferenceKind::kSoft).field(0)),
      next_(reference_class(ReferenceKind::kSoft).field(1)),
      traced_referent_(reference_class(ReferenceKind::kSoft).field(2)),
      hidden_referent_(reference_class(ReferenceKind::kWeak).field(2)),
      newest_(queue_class().field(0)) {
  runtime_.add_participant(*this);
}

References::~References() { runtime_.remove_participant(*this); }

Result<Ref> References::create(Thread& thread, const Class& type, Ref referent, Ref queue) {
  const ReferenceKind strength = type.reference_kind();
  JMEM_CHECK(strength != ReferenceKind::kNone && type.is_subclass_of(reference_class(strength)) && !type.is_cloneable(),
             "{} is not a reference class, or is cloneable", type.name());
  JMEM_DCHECK(queue == kNull || thread.is_instance_of(queue, queue_class()), "object {} is no queue",
              word_index(queue));
  const Local held_referent(thread, referent);
  const Local held_queue(thread, queue);
  const Result<Ref> created = thread.new_instance(type);
  if (!created.ok()) return created;

  const Ref reference = created.value();
  thread.set<Ref>(reference, queue_, held_queue);
  if (referent != kNull) {
    set_referent(thread, reference, strength, held_referent);
    const std::lock_guard lock(mutex_);
    list(strength).add({reference, strength == ReferenceKind::kSoft ? kNull : held_referent.get()});
    if (strength == ReferenceKind::kSoft) has_soft_entries_.store(true, std::memory_order_relaxed);
  }
  return reference;
}

Ref References::get(const Thread& thread, Ref reference) const {
  const ReferenceKind strength = strength_of(thread, reference);
  if (strength == ReferenceKind::kPhantom && !JMEM_PLANTED(runtime_.config(), kPhantomYields)) return kNull;
  return referent_of(thread, reference, strength);
}

bool References::refers_to(const Thread& thread, Ref reference, Ref object) const {
  return referent_of(thread, reference, strength_of(thread, reference)) == object;
}

// The entry stays until the next collection finds the field empty.
void References::clear(Thread& thread, Ref reference) const {
  set_referent(thread, reference, strength_of(thread, reference), kNull);
}

bool References::enqueue(Thread& thread, Ref reference) {
  if (!JMEM_PLANTED(runtime_.config(), kEnqueueKeepsReferent)) clear(thread, reference);
  const std::lock_guard lock(mutex_);
  const bool added = add_to_queue_locked(thread, reference);
  if (added) arrivals_.call();
  return added;
}

Ref References::poll(Thread& thread, Ref queue) {
  const std::lock_guard lock(mutex_);
  const Ref reference = thread.get<Ref>(queue, newest_);
  if (reference != kNull) {
    thread.set<Ref>(queue, newest_, thread.get<Ref>(reference, next_));
    thread.set<Ref>(reference, next_, kNull);
    if (JMEM_PLANTED(runtime_.config(), kEnqueueAgain)) thread.set<Ref>(reference, queue_, queue);
  }
  return reference;
}

Ref References::remove(Thread& thread, Ref queue, std::chrono::nanoseconds timeout) {
  const WakeUp::Deadline now = std::chrono::steady_clock::now();
  const WakeUp::Deadline deadline = now + std::min(timeout, WakeUp::Deadline::max() - now);
  const Local held_queue(thread, queue);
  for (;;) {
    const std::uint64_t calls = arrivals_.count();
    if (const Ref reference = poll(thread, held_queue); reference != kNull) return reference;
    if (!arrivals_.wait_past(thread, calls, deadline)) return kNull;
  }
}

Ref References::referent_of(const ObjectAccess& objects, Ref reference, ReferenceKind strength) const {
  return strength == ReferenceKind::kSoft
             ? objects.get_volatile<Ref>(reference, traced_referent_)
             : static_cast<Ref>(objects.get_volatile<std::int32_t>(reference, hidden_referent_));
}

void References::set_referent(ObjectAccess& objects, Ref reference, ReferenceKind strength, Ref referent) const {
  if (strength == ReferenceKind::kSoft) {
    objects.set_volatile<Ref>(reference, traced_referent_, referent);
  } else {
    objects.set_volatile<std::int32_t>(reference, hidden_referent_, static_cast<std::int32_t>(referent));
  }
}

bool References::add_to_queue_locked(ObjectAccess& objects, Ref reference) {
  const Ref queue = objects.get<Ref>(reference, queue_);
  if (queue == kNull) return false;
  objects.set<Ref>(reference, queue_, kNull);
  if (!JMEM_PLANTED(runtime_.config(), kQueueOverwritten)) {
    objects.set<Ref>(reference, next_, objects.get<Ref>(queue, newest_));
  }
  objects.set<Ref>(queue, newest_, reference);
  return true;
}

void References::release_soft(ObjectAccess& objects) {
  if (JMEM_PLANTED(runtime_.config(), kSoftNeverCleared)) return;
  soft_referents_are_out_ = true;
  for (Entry& entry : list(ReferenceKind::kSoft).affected_by(CollectionKind::kFull)) {
    entry.referent = objects.get<Ref>(entry.reference, traced_referent_);
    if (entry.referent == kNull) {
      entry.reference = kNull;
    } else if (!JMEM_PLANTED(runtime_.config(), kSmallSoftKept) || objects.object_size_bytes(entry.referent) >= kKiB) {
      objects.set<Ref>(entry.reference, traced_referent_, kNull);
    }
  }
}

// No reference keeps anything alive here, unless a planted fault makes it.
bool References::trace_dependents(Tracer& tracer) {
  if (JMEM_PLANTED(runtime_.config(), kOldWeakIsStrong)) {
    for (const Entry& entry : list(ReferenceKind::kWeak).old()) tracer.keep_alive(entry.referent);
  }
  return false;
}

// Phantom references are left to visit_weak_roots, which comes after finalisers have kept their objects.
void References::clear_weak(const Tracer& tracer) {
  const auto clear_unreached = [&](ReferenceKind strength) {
    for (Entry& entry : list(strength).affected_by(tracer.kind())) {
      if (!tracer.is_reached(entry.referent)) entry.referent = kNull;
    }
  };
  if (soft_referents_are_out_) clear_unreached(ReferenceKind::kSoft);
  if (!JMEM_PLANTED(runtime_.config(), kWeakOutlastsFinalizer)) clear_unreached(ReferenceKind::kWeak);
  if (JMEM_PLANTED(runtime_.config(), kPhantomBeforeFinalizer)) clear_unreached(ReferenceKind::kPhantom);
}

void References::visit_weak_roots(SlotVisitor& visitor) {
  for (AgedList<Entry>& each : lists_) {
    for (Entry& entry : each.affected_by(visitor.kind())) {
      const bool is_old = !visitor.is_young(entry.referent) && visitor.kind() == CollectionKind::kYoung;
      if (JMEM_PLANTED(runtime_.config(), kOldReferentCleared) && is_old) entry.referent = kNull;
      visitor.visit(entry.reference);
      visitor.visit(entry.referent);
    }
  }
}

void References::finish_collection(CollectionKind kind, ObjectAccess& objects) {
  for (const ReferenceKind strength : kStrengths) {
    list(strength).sift(kind, [&](Entry& entry) { return settle(objects, kind, strength, entry); });
  }
  soft_referents_are_out_ = false;
  has_soft_entries_ = !list(ReferenceKind::kSoft).empty();
  if (std::exchange(has_new_arrivals_, false)) arrivals_.call();
}

EntryFate References::settle(ObjectAccess& objects, CollectionKind kind, ReferenceKind strength, Entry& entry) {
  if (entry.reference == kNull) return EntryFate::kDropped;
  const bool is_soft = strength == ReferenceKind::kSoft;
  const bool was_taken_out = is_soft && soft_referents_are_out_;
  if (!was_taken_out && referent_of(objects, entry.reference, strength) == kNull) {
    if (JMEM_PLANTED(runtime_.config(), kClearedIsEnqueued)) add_to_queue_locked(objects, entry.reference);
    return EntryFate::kDropped;
  }
  if (!is_soft || was_taken_out) {
    const bool may_update = !JMEM_PLANTED(runtime_.config(), kStaleReferent) || kind == CollectionKind::kYoung;
    if (may_update || entry.referent == kNull) set_referent(objects, entry.reference, strength, entry.referent);
    if (entry.referent == kNull) {
      if (JMEM_PLANTED(runtime_.config(), kYoungNotEnqueued) && kind == CollectionKind::kYoung) {
        return EntryFate::kDropped;
      }
      has_new_arrivals_ |= add_to_queue_locked(objects, entry.reference);
      return EntryFate::kDropped;
    }
  }
  if (is_soft) entry.referent = kNull;
  return objects.is_young(entry.reference) || objects.is_young(entry.referent) ? EntryFate::kYoung : EntryFate::kOld;
}

void References::verify() const {
  const Heap& heap = runtime_.parts().heap;
  const ObjectMemory memory = heap.objects();
  for (const ReferenceKind strength : kStrengths) {
    const AgedList<Entry>& entries = lists_[index_of(strength)];
    entries.verify();
    for (const Entry& entry : entries.old()) {
      JMEM_CHECK(std::max(entry.reference, entry.referent) < heap.young_start(), "reference {} to {} is listed as old",
                 word_index(entry.reference), word_index(entry.referent));
    }
    for (const Entry& entry : entries.all()) {
      const Class& type = *memory.layout(entry.reference).owner;
      JMEM_CHECK(type.is_subclass_of(reference_class(strength)), "object {} of class {} is listed as a {}",
                 word_index(entry.reference), type.name(), reference_class(strength).name());
      const Ref held =
          strength == ReferenceKind::kSoft ? kNull : memory.at<Ref>(entry.reference, hidden_referent_.offset_bytes);
      JMEM_CHECK(held == kNull || held == entry.referent, "reference {} holds {}, but its entry says {}",
                 word_index(entry.reference), word_index(held), word_index(entry.referent));
    }
  }
}

}  // namespace jmem
