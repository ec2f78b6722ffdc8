#include "jmem/classes/statics.hpp"

namespace jmem {
namespace {

// Calls `use` with a zero of the unsigned type that is as wide as the kind.
template <typename Use>
auto with_width_of(Kind kind, Use use) {
  switch (log2_size_bytes(kind)) {
    case 0:
      return use(std::uint8_t{});
    case 1:
      return use(std::uint16_t{});
    case 2:
      return use(std::uint32_t{});
    default:
      return use(std::uint64_t{});
  }
}

}  // namespace

std::uint64_t get_static_bits(const StaticField& field) {
  return with_width_of(field.kind, [&]<typename T>(T) -> std::uint64_t { return get_static<T>(field); });
}

void set_static_bits(const StaticField& field, std::uint64_t bits) {
  with_width_of(field.kind, [&]<typename T>(T) { set_static<T>(field, static_cast<T>(bits)); });
}

}  // namespace jmem
