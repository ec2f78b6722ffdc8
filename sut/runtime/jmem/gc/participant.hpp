// How anything outside the heap that holds references takes part in a collection: stacks, statics, handles, weak
// tables, reference queues, class loaders. The collectors know these only through this interface.
#pragma once

#include <span>

#include "jmem/heap/statistics.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {

class Class;
class ObjectAccess;

class SlotVisitor {
 public:
  // May rewrite the slots, and skips null ones. A slot must be shown only once in a pass.
  virtual void visit(std::span<Ref> slots) = 0;
  void visit(Ref& slot) { visit(std::span(&slot, 1)); }

  // A young collection ignores slots that refer to old objects, so a large table may leave them out.
  virtual CollectionKind kind() const = 0;
  virtual bool is_young(Ref object) const = 0;

 protected:
  ~SlotVisitor() = default;
};

// The collector's knowledge of what is alive, once it has traced from the strong roots. Objects may be half moved:
// pass the references that the weak slots hold, and do not read or write the objects.
class Tracer {
 public:
  virtual CollectionKind kind() const = 0;

  // True for null. A young collection counts every old object as reached.
  virtual bool is_reached(Ref object) const = 0;
  // Whether an instance of exactly this class was reached. Always true in a young collection.
  virtual bool has_reached_instance(const Class& type) const = 0;

  // Reaches the object and all that it refers to. The slot that holds it is updated by visit_weak_roots.
  virtual void keep_alive(Ref object) = 0;

 protected:
  ~Tracer() = default;
};

// The functions run in this order, each on every participant before the next, while all threads are stopped. They
// must not call into the Runtime or a Thread.
class CollectionParticipant {
 public:
  // Whether anything may be held merely because there is room for it. This one is also asked while threads run.
  virtual bool holds_softly() const { return false; }
  // Only before a full collection for which memory is short: lets go of all that. Objects may be read and written.
  virtual void release_soft(ObjectAccess& /*objects*/) {}

  // The strong roots. A full collection asks a second time, after visit_weak_roots, to update them.
  virtual void visit_roots(SlotVisitor& /*visitor*/) {}

  // Keeps objects alive because others are, such as the statics of a loader that has instances. Returns whether
  // it kept any that was not reached before; all participants are asked again until none does.
  virtual bool trace_dependents(Tracer& /*tracer*/) { return false; }

  // What is unreached now is at most weakly reachable: the time to clear weak references.
  virtual void clear_weak(const Tracer& /*tracer*/) {}

  // Keeps unreached objects for their finalisers. Another round of trace_dependents follows.
  virtual void resurrect(Tracer& /*tracer*/) {}

  // What is unreached now is dead: the time for phantom references, unloading and releasing native memory.
  virtual void sweep(const Tracer& /*tracer*/) {}

  // Slots that keep nothing alive. The visitor sets those of dead objects to null and updates the others.
  virtual void visit_weak_roots(SlotVisitor& /*visitor*/) {}

  // The heap is whole again, so objects may be read and written.
  virtual void finish_collection(CollectionKind /*kind*/, ObjectAccess& /*objects*/) {}

  // Checks the participant's own invariants, if the configuration asks for verification.
  virtual void verify() const {}

 protected:
  ~CollectionParticipant() = default;
};

}  // namespace jmem
