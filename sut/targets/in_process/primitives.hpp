// Primitive values as they lie in memory.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "model/contract/types.hpp"

namespace jmemcheck::in_process {

// Calls `use` with a zero of the integer type that has the size of the kind and that widens to a Word as the
// contract says. Floating-point values stay bits throughout.
template <class Use>
constexpr decltype(auto) with_storage_type(Kind kind, Use use) {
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

// By a table, because a branch on a random kind is mispredicted.
inline Word widen(Kind kind, std::uint64_t bits) {
  struct Form {
    Word mask;
    Word sign;
  };
  static constexpr auto forms = [] {
    std::array<Form, kind_count> all{};
    for (int each = 0; each < kind_count; ++each) {
      all[each] = with_storage_type(static_cast<Kind>(each), []<class Stored>(Stored) {
        const Word mask = std::numeric_limits<std::make_unsigned_t<Stored>>::max();
        return Form{mask, std::is_signed_v<Stored> ? mask / 2 + 1 : 0};
      });
    }
    return all;
  }();
  const Form form = forms[static_cast<std::size_t>(kind)];
  return ((bits & form.mask) ^ form.sign) - form.sign;
}

}  // namespace jmemcheck::in_process
