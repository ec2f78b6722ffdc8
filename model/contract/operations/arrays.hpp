// Operations on arrays.
//
// An operation on elements is inapplicable unless its slot holds an array with that kind of element, and the index or
// the whole range lies inside it.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// newarray or anewarray. Observes the new reference.
struct NewArray {
  static constexpr std::string_view name = "new_array";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  ArrayType type;
  Length length;
};

// multianewarray. Observes the new reference.
struct NewMultiArray {
  static constexpr std::string_view name = "new_multi_array";
  static constexpr CapabilitySet needs{Capability::multi_arrays};
  static constexpr int max_rank = 4;

  std::array<std::int64_t, max_rank> lengths() const { return {first.value, second.value, third.value, fourth.value}; }

  // How many lengths count: those before the first absent one, and no more than the type has dimensions.
  int rank() const {
    int given = 1;
    while (given < max_rank && given < type.type().dimensions() && lengths()[given] != OptionalLength::absent) {
      ++given;
    }
    return given;
  }

  Slot to;
  ArrayType type;
  Length first;
  OptionalLength second;
  OptionalLength third;
  OptionalLength fourth;
};

// Observes the value.
struct GetElement {
  static constexpr std::string_view name = "get_element";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot array;
  ElementKind kind;
  Index index;
};

struct PutElement {
  static constexpr std::string_view name = "put_element";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot array;
  ElementKind kind;
  Index index;
  Value value;
};

// Observes the reference.
struct GetElementRef {
  static constexpr std::string_view name = "get_element_ref";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  Slot array;
  Index index;
};

// An Object[] takes any reference. An array of arrays takes null and exactly its component type; to anything else
// the operation is inapplicable.
struct PutElementRef {
  static constexpr std::string_view name = "put_element_ref";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot array;
  Index index;
  Slot from;
};

struct FillArray {
  static constexpr std::string_view name = "fill_array";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot array;
  ElementKind kind;
  Index start;
  Count count;
  Value value;
};

// System.arraycopy. Inapplicable unless both arrays have exactly the same type.
struct ArrayCopy {
  static constexpr std::string_view name = "array_copy";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot source;
  Index source_start;
  Slot destination;
  Index destination_start;
  Count count;
};

// Stores a new instance in each element of a range of an Object[], in rising order. Observes how many it stored,
// also when it runs out of memory.
struct Populate {
  static constexpr std::string_view name = "populate";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot array;
  Index start;
  Count count;
  ClassType type;
};

using ArrayOperations = OperationList<NewArray, NewMultiArray, GetElement, PutElement, GetElementRef, PutElementRef,
                                      FillArray, ArrayCopy, Populate>;

}  // namespace jmemcheck::op
