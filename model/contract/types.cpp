#include "model/contract/types.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace jmemcheck {
namespace {

constexpr std::array<std::string_view, kind_count> kind_names{"boolean", "byte",  "char",   "short", "int",
                                                              "long",    "float", "double", "Object"};

constexpr Word quiet_float_nan = 0x7fc00000;
constexpr Word quiet_double_nan = 0x7ff8000000000000;

}  // namespace

std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

Word canonical_value(Kind kind, Word bits) {
  switch (kind) {
    case Kind::boolean:
      return bits & 1;
    case Kind::byte:
      return static_cast<Word>(std::int64_t{static_cast<std::int8_t>(bits)});
    case Kind::character:
      return bits & 0xffff;
    case Kind::short_int:
      return static_cast<Word>(std::int64_t{static_cast<std::int16_t>(bits)});
    case Kind::integer:
      return static_cast<Word>(std::int64_t{static_cast<std::int32_t>(bits)});
    case Kind::single:
      return std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits))) ? quiet_float_nan : bits & 0xffffffff;
    case Kind::double_:
      return std::isnan(std::bit_cast<double>(bits)) ? quiet_double_nan : bits;
    case Kind::long_int:
    case Kind::reference:
      break;
  }
  return bits;
}

std::string name_of(Type type) {
  if (!type.is_array()) {
    return "C" + std::to_string(type.class_index());
  }
  std::string name(name_of(type.base()));
  for (int i = 0; i < type.dimensions(); ++i) {
    name += "[]";
  }
  return name;
}

std::string_view descriptor_of(Kind kind) {
  static constexpr std::array<std::string_view, kind_count> descriptors{
      "Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;"};
  return descriptors[static_cast<std::size_t>(kind)];
}

std::string class_name_of(Type type) {
  return type.is_array() ? std::string(type.dimensions(), '[').append(descriptor_of(type.base())) : name_of(type);
}

}  // namespace jmemcheck
