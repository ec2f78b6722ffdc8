// What the operations on references and finalisable objects keep between them.
#pragma once

#include "jmem/references/finalizers.hpp"
#include "jmem/references/references.hpp"
#include "model/contract/operations/references.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::native {

class ReferenceArea final : public in_process::MachineArea, private jmem::Finalizer {
 public:
  using Ref = jmem::Ref;

  // The roots 1 to queue_count are the trace's queues.
  enum Root : int { resurrected_root = 0, cache_root = queue_count + 1, cache_queue_root, root_count };

  // The fields that the classes below declare.
  enum ReferenceField : int { reference_serial, reference_queue };
  enum EntryField : int { entry_next, entry_length, entry_stamp };
  enum FinalisableField : int { serial, resurrects, throws, payload, keepsake, next_resurrected };

  // Must come before the first operation, while the heap and the method area have room.
  explicit ReferenceArea(NativeMachine& machine);

  jmem::Thread& thread() const { return machine_.memory.thread(); }

  template <class T>
  T get(Ref object, int field) const {
    return thread().get<T>(object, thread().class_of(object).declared_fields()[field]);
  }
  template <class T>
  void set(Ref object, int field, std::type_identity_t<T> value) const {
    thread().set<T>(object, thread().class_of(object).declared_fields()[field], value);
  }

  const jmem::Class& reference_class(Strength strength) const {
    return *reference_classes_[static_cast<int>(strength)];
  }
  bool is_reference(Ref object) const;
  bool is_finalisable(Ref object) const { return thread().is_instance_of(object, finalisable_class_); }

  // A weak reference that is none of the trace's.
  jmem::Result<Ref> new_own_weak(Ref referent) const;
  // The serial number 0 makes a sentinel.
  jmem::Result<Ref> new_finalisable(std::int32_t serial_number);

  void observe_news();

  const std::unique_ptr<jmem::References> references;
  jmem::Finalizers finalizers;
  jmem::RootBlock roots;
  const jmem::Class& entry_class;
  std::int32_t references_made = 0;
  std::int32_t finalisables_made = 0;
  std::int64_t sentinels_finalised = 0;

 private:
  jmem::Error finalize(jmem::Thread& thread, const jmem::Local& object) override;

  NativeMachine& machine_;
  std::array<const jmem::Class*, 3> reference_classes_{};
  const jmem::Class& finalisable_class_;
  std::vector<Word> news_;
};

// For op::ReferenceOperations and op::FinalisationOperations.
void add_reference_handlers(std::vector<NativeMachine::Handler>& handlers);

}  // namespace jmemcheck::native
