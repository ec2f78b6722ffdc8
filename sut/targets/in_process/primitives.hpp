// Primitive values as they lie in memory.
#pragma once

#include <cstdint>

#include "model/contract/types.hpp"

namespace jmemcheck::in_process {

// Calls `use` with a zero of the integer type that has the size of the kind and that widens to a Word as the
// contract says. Floating-point values stay bits throughout.
template <class Use>
decltype(auto) with_storage_type(Kind kind, Use use) {
  switch (kind) {
    case Kind::boolean:
      return use(std::uint8_t{});
    case Kind::byte:
      return use(std::int8_t{});
    case Kind::character:
      return use(std::uint16_t{});
    case Kind::short_int:
      return use(std::int16_t{});
    case Kind::integer:
      return use(std::int32_t{});
    case Kind::single:
      return use(std::uint32_t{});
    default:
      return use(std::uint64_t{});
  }
}

template <class Stored>
constexpr Word widen(Stored stored) {
  return static_cast<Word>(static_cast<std::int64_t>(stored));
}

inline Word widen(Kind kind, std::uint64_t bits) {
  return with_storage_type(kind, [bits]<class Stored>(Stored) { return widen(static_cast<Stored>(bits)); });
}

}  // namespace jmemcheck::in_process
