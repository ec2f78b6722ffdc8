// Reads and writes of static variables. Nothing here collects, or initialises the class.
// `T` is the C++ type of the variable's Kind (object/ref.hpp).
// Threading: any attached thread outside a safe region. Each access is atomic, with acquire or release order.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "jmem/classes/class_loader.hpp"

namespace jmem {

template <typename T>
std::atomic_ref<T> static_slot(const StaticField& field) {
  JMEM_DCHECK((sizeof(T) == size_bytes(field.kind) && std::is_same_v<T, Ref> == (field.kind == Kind::kReference)),
              "wrong type for a static variable of {}", field.owner->name());
  return std::atomic_ref(*static_cast<T*>(field.address));
}

template <typename T>
T get_static(const StaticField& field) {
  return static_slot<T>(field).load(std::memory_order_acquire);
}

template <typename T>
void set_static(const StaticField& field, std::type_identity_t<T> value) {
  if constexpr (std::is_same_v<T, Ref>) field.owner->note_store();
  static_slot<T>(field).store(value, std::memory_order_release);
}

// For primitives whose kind is known only at run time: the value's bits, zero-extended or truncated.
std::uint64_t get_static_bits(const StaticField& field);
void set_static_bits(const StaticField& field, std::uint64_t bits);

}  // namespace jmem
