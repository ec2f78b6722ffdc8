// java.lang.ref: soft, weak and phantom references and their queues, all of them ordinary objects in the heap.
//
//   reference   | header | queue | next | referent |        queue   | header | newest reference |
//
// The collectors know nothing of them. The referent of a weak or phantom reference is in a field that they take for a
// number; a list beside the heap follows both objects through a collection, and then updates or clears the field. The
// referent of a soft reference is in an ordinary field, so it costs nothing until memory is short. Then it is taken out
// for one collection, treated as weak, and put back if it survived.
//
// Invariants: every reference with a referent is in the list of its strength. `queue` is null once it was enqueued.
// Threading: any attached thread that is outside a safe region. Create one for a runtime, and destroy it first.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>

#include "jmem/gc/participant.hpp"
#include "jmem/references/aged_list.hpp"
#include "jmem/references/wake_up.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {

class References final : private CollectionParticipant {
 public:
  // Defines the classes, which fails if the method area is full.
  static Result<std::unique_ptr<References>> install(Runtime& runtime);

  References(const References&) = delete;
  References& operator=(const References&) = delete;
  ~References();

  // Each may be the superclass of further classes, which must not be cloneable.
  const Class& reference_class(ReferenceKind strength) const { return *classes_.references[index_of(strength)]; }
  const Class& queue_class() const { return *classes_.queue; }

  // `type` is a reference class or a subclass of one, and `queue` an instance of queue_class(). The referent and the
  // queue may be null. May collect.
  Result<Ref> create(Thread& thread, const Class& type, Ref referent, Ref queue = kNull);

  // Null for a phantom reference, and for one that was cleared.
  Ref get(const Thread& thread, Ref reference) const;
  // Reference.refersTo, which works for a phantom reference too.
  bool refers_to(const Thread& thread, Ref reference, Ref object) const;
  // The reference will not be enqueued by the collector.
  void clear(Thread& thread, Ref reference) const;
  // Clears the reference and adds it to its queue. False if it has none, or was enqueued before.
  bool enqueue(Thread& thread, Ref reference);

  // Takes a reference off the queue, or gives null.
  Ref poll(Thread& thread, Ref queue);
  // The same, but waits for one in a safe region.
  Ref remove(Thread& thread, Ref queue, std::chrono::nanoseconds timeout);

 private:
  // The referent of a soft reference is here only while it is taken out.
  struct Entry {
    Ref reference;
    Ref referent;
  };

  struct Classes {
    std::array<const Class*, 3> references;
    const Class* queue;
  };

  References(Runtime& runtime, const Classes& classes);

  bool holds_softly() const override { return has_soft_entries_; }
  void release_soft(ObjectAccess& objects) override;
  bool trace_dependents(Tracer& tracer) override;
  void clear_weak(const Tracer& tracer) override;
  void visit_weak_roots(SlotVisitor& visitor) override;
  void finish_collection(CollectionKind kind, ObjectAccess& objects) override;
  void verify() const override;

  static std::size_t index_of(ReferenceKind strength) { return static_cast<std::size_t>(strength) - 1; }
  AgedList<Entry>& list(ReferenceKind strength) { return lists_[index_of(strength)]; }
  Ref referent_of(const ObjectAccess& objects, Ref reference, ReferenceKind strength) const;
  void set_referent(ObjectAccess& objects, Ref reference, ReferenceKind strength, Ref referent) const;
  // Brings one reference up to date with its entry after a collection.
  EntryFate settle(ObjectAccess& objects, CollectionKind kind, ReferenceKind strength, Entry& entry);
  bool add_to_queue_locked(ObjectAccess& objects, Ref reference);

  Runtime& runtime_;
  const Classes classes_;
  const Field queue_;
  const Field next_;
  const Field traced_referent_;
  const Field hidden_referent_;
  const Field newest_;

  // Guards the lists and the queues' links. Nobody stops at a safepoint with it, so a collection needs no lock.
  std::mutex mutex_;
  std::array<AgedList<Entry>, 3> lists_;
  std::atomic<bool> has_soft_entries_ = false;
  bool soft_referents_are_out_ = false;
  bool has_new_arrivals_ = false;
  WakeUp arrivals_;
};

}  // namespace jmem
