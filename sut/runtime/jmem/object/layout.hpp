// All that the allocator and the collectors need to know of a class, in half a cache line.
#pragma once

#include <cstdint>

#include "jmem/object/header.hpp"
#include "jmem/support/units.hpp"

namespace jmem {

class Class;

// How to find an object's size and references.
enum class Shape : std::uint8_t {
  kInstance,      // every reference field is in `reference_slots`
  kWideInstance,  // some lie beyond it, so the class and its superclasses are asked
  kPrimitiveArray,
  kReferenceArray,
};

struct alignas(32) Layout {
  const Class* owner = nullptr;
  std::uint64_t reference_slots = 0;  // bit N: the four bytes at offset 4 * N hold a reference
  std::uint32_t base_words = 0;       // of an instance: its size
  std::uint8_t base_bytes = 0;        // of an array: the offset of element 0
  std::uint8_t log2_element_bytes = 0;
  Shape shape = Shape::kInstance;
  bool has_references = false;
  std::uint32_t marked_in = 0;  // the number of the last full collection that reached an instance

  bool is_array() const { return shape >= Shape::kPrimitiveArray; }
  std::size_t array_bytes(std::size_t length) const { return base_bytes + (length << log2_element_bytes); }
};
static_assert(sizeof(Layout) == 32);

}  // namespace jmem
