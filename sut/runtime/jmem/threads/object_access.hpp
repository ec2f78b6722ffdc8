// A mutator's reads and writes of objects, with the write barrier. Nothing here collects.
//
// As in compiled Java code, the checks are separate from the accesses: the caller makes sure that the object is not
// null and has the field, and calls check_index and check_store where it cannot prove them. Checked builds assert it.
// `T` is the C++ type of the Kind (object/ref.hpp).
// Threading: two threads that use one variable without other synchronisation must use the volatile forms.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <type_traits>

#include "jmem/heap/remembered_set.hpp"
#include "jmem/object/object_memory.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

class ObjectAccess {
 public:
  const Class& class_of(Ref object) const { return *memory_.layout(object).owner; }
  // False for null.
  bool is_instance_of(Ref object, const Class& type) const {
    return object != kNull && class_of(object).is_subclass_of(type);
  }
  std::int32_t length(Ref array) const { return memory_.length(array); }
  std::size_t object_size_bytes(Ref object) const { return memory_.size_words(object) * kWordBytes; }
  // The young generation has the highest addresses, so null is not young.
  bool is_young(Ref object) const { return memory_.locate(object) >= young_start_; }
  std::atomic_ref<MarkWord> mark_word(Ref object) const { return std::atomic_ref(memory_.header(object).mark); }

  template <typename T>
  T get(Ref object, Field field) const {
    return field_slot<T>(object, field);
  }
  template <typename T>
  void set(Ref object, Field field, std::type_identity_t<T> value) {
    store(object, field_slot<T>(object, field), value, JMEM_PLANTED(config_, kFieldBarrier));
  }

  template <typename T>
  T get_element(Ref array, std::int32_t index) const {
    return element_slot<T>(array, index);
  }
  template <typename T>
  void set_element(Ref array, std::int32_t index, std::type_identity_t<T> value) {
    store(array, element_slot<T>(array, index), value, JMEM_PLANTED(config_, kElementBarrier));
  }

  // The contents of a primitive array in place, valid for as long as the Ref is.
  template <typename T>
    requires std::is_arithmetic_v<T>
  std::span<T> elements(Ref array) const {
    return memory_.elements<T>(array);
  }

  // For primitives whose kind is known only at run time: the value's bits, zero-extended or truncated.
  std::uint64_t get_bits(Ref object, Field field) const;
  void set_bits(Ref object, Field field, std::uint64_t bits);
  std::uint64_t get_element_bits(Ref array, std::int32_t index) const;
  void set_element_bits(Ref array, std::int32_t index, std::uint64_t bits);

  // Sequentially consistent.
  template <typename T>
  T get_volatile(Ref object, Field field) const {
    return std::atomic_ref(field_slot<T>(object, field)).load();
  }
  template <typename T>
  void set_volatile(Ref object, Field field, std::type_identity_t<T> value) {
    T& slot = field_slot<T>(object, field);
    write_barrier(object, slot, std::atomic_ref(slot).exchange(value), value);
  }
  template <typename T>
  bool compare_and_set(Ref object, Field field, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
    T& slot = field_slot<T>(object, field);
    if (!std::atomic_ref(slot).compare_exchange_strong(expected, value)) return false;
    if (!JMEM_PLANTED(config_, kAtomicBarrier)) write_barrier(object, slot, expected, value);
    return true;
  }

  // kNullPointer, kIndexOutOfBounds or kNone.
  Error check_index(Ref array, std::int32_t index) const {
    if (array == kNull) return Error::kNullPointer;
    const bool inside = static_cast<std::uint32_t>(index) < static_cast<std::uint32_t>(length(array));
    return inside ? Error::kNone : Error::kIndexOutOfBounds;
  }
  // kArrayStore or kNone, for an array of references.
  Error check_store(Ref array, Ref value) const {
    return value == kNull || is_instance_of(value, *class_of(array).element_class()) ? Error::kNone
                                                                                     : Error::kArrayStore;
  }

  // System.arraycopy, with all its checks. The ranges may overlap. If an element does not fit the destination's type,
  // those before it stay copied.
  Error array_copy(Ref source, std::int32_t source_index, Ref destination, std::int32_t destination_index,
                   std::int32_t count);

  // Copies every field or element to a new object of the same class and length.
  void copy_contents(Ref source, Ref fresh);

 protected:
  ObjectAccess(const Config& config, ObjectMemory memory, Ref young_start)
      : memory_(memory), young_start_(young_start), config_(config) {}

  const ObjectMemory memory_;
  const Ref young_start_;
  RememberedSet remembered_;
  const Config& config_;

 private:
  template <typename T>
  void write_barrier(Ref holder, T& slot, const T& previous, T value) {
    if constexpr (std::is_same_v<T, Ref>) {
      if (!is_young(holder) && !is_young(previous) && is_young(value)) [[unlikely]] {
        remembered_.add(&slot);
      }
    }
  }

  template <typename T>
  void store(Ref holder, T& slot, T value, bool skip_barrier = false) {
    if (!skip_barrier) write_barrier(holder, slot, slot, value);
    slot = value;
  }

  template <typename T>
  static constexpr bool is_type_of(Kind kind) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a long field may hold a pointer.
    return sizeof(T) == size_bytes(kind) && std::is_same_v<T, Ref> == (kind == Kind::kReference);
  }

  std::byte* field_address(Ref object, Field field) const {
    JMEM_DCHECK(object != kNull && field.offset_bytes < class_of(object).instance_size_bytes(),
                "object {} has no field at offset {}", word_index(object), field.offset_bytes);
    return memory_.address(object) + field.offset_bytes;
  }

  template <typename T>
  T& field_slot(Ref object, Field field) const {
    JMEM_DCHECK(is_type_of<T>(field.kind), "wrong type for the field at offset {}", field.offset_bytes);
    return *reinterpret_cast<T*>(field_address(object, field));
  }

  void assert_has_element(Ref array, std::int32_t index) const {
    JMEM_DCHECK(check_index(array, index) == Error::kNone && class_of(array).is_array(), "object {} has no element {}",
                word_index(array), index);
  }

  std::byte* element_address(Ref array, std::int32_t index) const {
    return memory_.address(array) + memory_.layout(array).array_bytes(index);
  }

  template <typename T>
  T& element_slot(Ref array, std::int32_t index) const {
    assert_has_element(array, index);
    JMEM_DCHECK(is_type_of<T>(class_of(array).element_kind()), "wrong type for an element of {}",
                class_of(array).name());
    return memory_.at<T>(array, array_base_bytes(sizeof(T)) + static_cast<std::size_t>(index) * sizeof(T));
  }

  Error copy_references(Ref source, std::int32_t source_index, Ref destination, std::int32_t destination_index,
                        std::int32_t count);
};

}  // namespace jmem
