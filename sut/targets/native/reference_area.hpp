// The native runtime's references, queues and finalisers, as in_process::ReferenceArea uses them.
#pragma once

#include "jmem/references/finalizers.hpp"
#include "jmem/references/references.hpp"
#include "sut/targets/in_process/reference_area.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::in_process {

template <>
class ReferenceSupport<native::NativeMemory> : private jmem::Finalizer {
 public:
  using Ref = jmem::Ref;
  using Class = const jmem::Class*;

  ReferenceSupport(native::NativeMemory& memory, Finaliser<Ref> finaliser);

  Ref& root(ReferenceRoot which) { return roots_[which]; }

  Class define(const OwnClass& own);
  Class class_of(Ref object) const { return &thread().class_of(object); }

  // The fields of an OwnClass.
  template <class T>
  T get(Ref object, int field) const {
    return thread().get<T>(object, class_of(object)->declared_fields()[field]);
  }
  template <class T>
  void set(Ref object, int field, T value) {
    thread().set<T>(object, class_of(object)->declared_fields()[field], value);
  }

  // The referent need not be in a root.
  Created<Ref> new_reference(Class type, Ref referent, int queue) {
    return native::NativeMemory::created(references_->create(thread(), *type, referent, queues_[queue]));
  }
  Ref referent_of(Ref reference) const { return references_->get(thread(), reference); }
  void clear(Ref reference) { references_->clear(thread(), reference); }
  bool enqueue(Ref reference) { return references_->enqueue(thread(), reference); }
  Ref poll(int queue) { return references_->poll(thread(), queues_[queue]); }

  Created<Ref> new_with_finaliser(Class type);
  void run_finalisers() { finalizers_.run_ready(thread()); }

 protected:
  ~ReferenceSupport() = default;

 private:
  jmem::Thread& thread() const { return memory_.thread(); }
  jmem::Error finalize(jmem::Thread& thread, const jmem::Local& object) override;

  native::NativeMemory& memory_;
  const Finaliser<Ref> finaliser_;
  const std::unique_ptr<jmem::References> references_;
  jmem::Finalizers finalizers_;
  jmem::RootBlock roots_;
  jmem::RootBlock queues_;
};

}  // namespace jmemcheck::in_process

namespace jmemcheck::native {

using ReferenceArea = in_process::ReferenceArea<NativeMemory>;

// For op::ReferenceOperations and op::FinalisationOperations.
void add_reference_handlers(std::vector<NativeMachine::Handler>& handlers);

}  // namespace jmemcheck::native
