// Operations on allocations that a compiler may remove.
//
// Each has a method of its own that allocates in a try block, with a handler for every Throwable that throws it on, and
// a finally block. It calls the method `rounds` times with ordinary input, runs the body, and calls it once more with
// the edge case. There is a record before the body and one after it, whatever their outcomes. Both observe how often
// the try block, the handler and the finally block were entered, and the sum of the method's results.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// The method creates an object, locks it if `locked` is 1, writes some cells, and returns the sum of the primitives
// that it reads back from them. Primitive cell n gets `seed` times factor(n), cut to its kind. A reference cell gets
// what the slot holds, except in an array of arrays. The edge case is that the object escapes into the slot; then the
// second record also observes it, as a frame of `call` does a reference.
struct Escape {
  static constexpr std::string_view name = "escape";
  static constexpr CapabilitySet needs{Capability::frames};
  static constexpr bool has_body = true;
  // `n` is an element's index or a field's position. The bound on classes keeps the method small.
  static constexpr bool writes(std::int64_t n) { return n < 12 && n % 3 != 2; }
  bool writes(FieldId field) const {
    return writes(field.position) && field.class_index + 4 > type.type().class_index();
  }
  static constexpr Word factor(std::int64_t n) { return 0x9e3779b97f4a7c15 * (2 * static_cast<Word>(n) + 1); }
  Slot slot;
  AnyType type;
  // Ignored for a class.
  Number<0, 64> length;
  Number<0, 1> locked;
  Count rounds;
  Count seed;
};

// The method creates an array and returns its length: `ordinary_length`, or `length` in the edge case.
struct DiscardArray {
  static constexpr std::string_view name = "discard_array";
  static constexpr CapabilitySet needs{Capability::frames};
  static constexpr bool has_body = true;
  static constexpr std::int32_t ordinary_length = 3;
  ArrayType type;
  Length length;
  Count rounds;
};

using EscapeOperations = OperationList<Escape, DiscardArray>;

}  // namespace jmemcheck::op
