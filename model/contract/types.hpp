// The values and types that traces and observations speak of.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace jmemcheck {

// Any value as it travels: byte, short, int and long sign-extended, boolean and char zero-extended,
// float and double as their raw bits.
using Word = std::uint64_t;

// What one field or array element holds.
enum class Kind : std::uint8_t { boolean, byte, character, short_int, integer, long_int, single, double_, reference };
inline constexpr int kind_count = 9;
inline constexpr int primitive_kind_count = 8;

// The Java keyword, and "Object" for a reference.
std::string_view name_of(Kind kind);

// The fewest bits in which any VM could store the kind.
inline constexpr std::array<std::uint8_t, kind_count> least_bits_by_kind{1, 8, 16, 16, 32, 64, 32, 64, 16};
constexpr int least_bits(Kind kind) { return least_bits_by_kind[static_cast<std::size_t>(kind)]; }

// Cuts `bits` down to a value of the primitive `kind`. Every NaN becomes the one quiet NaN, because a JVM
// may change the others in transit.
Word canonical_value(Kind kind, Word bits);

// A class of the trace, or an array of one or more dimensions over a primitive type or Object.
class Type {
 public:
  static constexpr int max_dimensions = 8;
  static constexpr std::uint16_t first_class_code = 0x100;
  // What a target reports for an object of a class that no trace can name.
  static constexpr std::uint16_t foreign_code = 0xffff;

  constexpr Type() = default;
  static constexpr Type from_code(std::int64_t code) { return Type(code); }
  static constexpr Type of_class(int index) { return Type(first_class_code + index); }
  static constexpr Type array_of(Kind base, int dimensions = 1) {
    return Type(dimensions << 4 | static_cast<int>(base));
  }

  constexpr std::uint16_t code() const { return code_; }
  constexpr bool is_array() const { return code_ < first_class_code; }
  constexpr int class_index() const { return code_ - first_class_code; }

  // For arrays only.
  constexpr int dimensions() const { return code_ >> 4; }
  constexpr Kind base() const { return static_cast<Kind>(code_ & 0xf); }
  constexpr Kind element_kind() const { return dimensions() > 1 ? Kind::reference : base(); }
  constexpr Type component() const { return array_of(base(), dimensions() - 1); }

  constexpr bool operator==(const Type&) const = default;

 private:
  constexpr explicit Type(std::int64_t code) : code_(static_cast<std::uint16_t>(code)) {}
  std::uint16_t code_ = 0;
};

// Of the objects that other memory areas put in slots, such as references. Operations on objects see no field in them.
inline constexpr Type foreign_type = Type::from_code(Type::foreign_code);
inline constexpr Type object_array = Type::array_of(Kind::reference);

// "C3" or "int[][]".
std::string name_of(Type type);

// "I" or "Ljava/lang/Object;".
std::string_view descriptor_of(Kind kind);

// "C3" or "[[I", as a class constant has it.
std::string class_name_of(Type type);

}  // namespace jmemcheck
