// One native runtime with the classes of one trace, as the Memory that in_process::Machine drives.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "jmem/jmem.hpp"
#include "jmem/stack/jvm_stack.hpp"
#include "sut/targets/in_process/machine.hpp"

namespace jmemcheck::native {

class NativeMemory {
 public:
  using Ref = jmem::Ref;
  using Created = in_process::Created<Ref>;

  // The trace's settings override `preset`. Throws TargetError if the runtime refuses them.
  NativeMemory(const Trace& trace, jmem::Config preset);

  // The same runtime and classes with roots of its own. It has a thread only during a Tenancy.
  struct ForFork {
    const NativeMemory& parent;
  };
  explicit NativeMemory(ForFork fork);
  // Before taking over an object from a fork that has ended.
  void learn_types_of(const NativeMemory& fork) { types_.insert(fork.types_.begin(), fork.types_.end()); }

  // While it lives, another thread executes the operations.
  class Tenancy {
   public:
    Tenancy(NativeMemory& memory, jmem::Thread& thread, jmem::JvmStack& stack)
        : memory_(memory),
          thread_(std::exchange(memory.thread_, &thread)),
          stack_(std::exchange(memory.stack_, &stack)) {}
    Tenancy(const Tenancy&) = delete;
    Tenancy& operator=(const Tenancy&) = delete;
    ~Tenancy() {
      memory_.thread_ = thread_;
      memory_.stack_ = stack_;
    }

   private:
    NativeMemory& memory_;
    jmem::Thread* thread_;
    jmem::JvmStack* stack_;
  };

  jmem::Runtime& runtime() { return *runtime_; }
  // The thread that executes the current operation, and its stack. Neither may be kept for a later operation.
  jmem::Thread& thread() { return *thread_; }
  jmem::Result<jmem::JvmStack*> stack();
  std::span<Ref> roots() { return roots_.slots(); }

  Created new_instance(Type type) { return created(thread_->new_instance(*classes_[type.class_index()])); }
  Created new_array(Type type, std::int32_t length) { return created(thread_->new_array(array_class(type), length)); }
  Created new_multi_array(Type type, std::span<const std::int32_t> lengths) {
    return created(jmem::new_multi_array(*thread_, array_class(type), lengths));
  }
  Created clone(Ref object) { return created(jmem::clone(*thread_, object)); }

  const jmem::Class& runtime_class(Type type) {
    return type.is_array() ? array_class(type) : *classes_[type.class_index()];
  }
  Type type_of(Ref object) const {
    const auto found = types_.find(&thread_->class_of(object));
    return found == types_.end() ? Type::from_code(Type::foreign_code) : found->second;
  }
  // False for null.
  bool is_instance(Ref object, int class_index) const {
    return thread_->is_instance_of(object, *classes_[class_index]);
  }
  std::int32_t length(Ref array) const { return thread_->length(array); }
  std::int32_t identity_hash(Ref object) { return thread_->identity_hash(object); }

  // A primitive's bits, zero-extended on reading and cut to size on writing.
  std::uint64_t get_field(Ref object, FieldId field) const { return thread_->get_bits(object, resolve(field)); }
  void put_field(Ref object, FieldId field, std::uint64_t bits) { thread_->set_bits(object, resolve(field), bits); }
  Ref get_field_ref(Ref object, FieldId field) const { return thread_->get<Ref>(object, resolve(field)); }
  void put_field_ref(Ref object, FieldId field, Ref value) { thread_->set<Ref>(object, resolve(field), value); }

  // A primitive array's contents in place, as integers of the elements' size.
  template <class Stored>
  std::span<Stored> elements(Ref array) const {
    return thread_->elements<Stored>(array);
  }
  Ref get_element_ref(Ref array, std::int32_t index) const { return thread_->get_element<Ref>(array, index); }
  void put_element_ref(Ref array, std::int32_t index, Ref value) { thread_->set_element<Ref>(array, index, value); }
  Created array_copy(Ref source, std::int32_t source_start, Ref destination, std::int32_t start, std::int32_t count) {
    const jmem::Error error = thread_->array_copy(source, source_start, destination, start, count);
    return error == jmem::Error::kNone ? Created{} : thrown(error);
  }

  void collect_young() { thread_->collect(jmem::CollectionKind::kYoung); }
  void collect_full() { thread_->collect(jmem::CollectionKind::kFull); }
  // Changes whenever a collection has run.
  std::uint64_t collections() const {
    const jmem::CollectionCounts& counts = thread_->collection_counts();
    return counts.young + counts.full;
  }

  static Created created(const jmem::Result<Ref>& result) {
    return result.ok() ? Created{result.value()} : thrown(result.error());
  }

  static Created thrown(jmem::Error error);

 private:
  // The low bits of an allocated address are zero.
  struct AddressHash {
    std::size_t operator()(const void* address) const { return reinterpret_cast<std::uintptr_t>(address) >> 4; }
  };

  jmem::Field resolve(FieldId field) const { return classes_[field.class_index]->declared_fields()[field.position]; }
  const jmem::Class& array_class(Type type) {
    const jmem::Class* known = array_classes_[type.code()];
    return known != nullptr ? *known : define_array_class(type);
  }
  const jmem::Class& define_array_class(Type type);

  std::shared_ptr<jmem::Runtime> runtime_;
  std::optional<jmem::Thread> first_thread_;
  std::unique_ptr<jmem::JvmStack> first_stack_;  // made on first use
  jmem::Thread* thread_ = nullptr;
  jmem::JvmStack* stack_ = nullptr;
  jmem::RootBlock roots_;
  std::vector<const jmem::Class*> classes_;
  std::array<const jmem::Class*, Type::first_class_code> array_classes_{};
  tsl::robin_map<const jmem::Class*, Type, AddressHash> types_;
};

using NativeMachine = in_process::Machine<NativeMemory>;

// Ends an operation with the runtime's answer.
inline void finish(NativeMachine& machine, jmem::Error error = jmem::Error::kNone) {
  machine.finish_allocating(error == jmem::Error::kNone ? NativeMemory::Created{} : NativeMemory::thrown(error));
}

}  // namespace jmemcheck::native
