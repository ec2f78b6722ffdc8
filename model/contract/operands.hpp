// The operand types from which operations are built. Each is one 64-bit number and says how to read it, so the
// text format, the shrinker and the wire format handle every operation without knowing any.
#pragma once

#include <cstdint>
#include <limits>

#include "model/contract/types.hpp"

namespace jmemcheck {

enum class OperandKind : std::uint8_t {
  slot,
  number,
  optional_number,
  value,
  element_kind,
  class_type,
  array_type,
  any_type,
  primitive_field,
  reference_field,
  scripted_type,  // these two are in operations/initialisation.hpp
  class_use,
};

struct OperandInfo {
  OperandKind kind;
  // The range of a number or an optional number.
  std::int64_t min = 0;
  std::int64_t max = 0;
};

inline constexpr int slot_count = 64;
inline constexpr std::int32_t int_max = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int32_t int_min = std::numeric_limits<std::int32_t>::min();

// One of the references that a trace holds. All start as null.
struct Slot {
  static constexpr OperandInfo info{OperandKind::slot};
  std::int64_t index;
};

template <std::int64_t Min, std::int64_t Max>
struct Number {
  static constexpr OperandInfo info{OperandKind::number, Min, Max};
  std::int64_t value;
};

using Count = Number<0, int_max>;
using Index = Number<0, int_max>;
using Length = Number<int_min, int_max>;

// A length that may be left out, written "-".
struct OptionalLength {
  static constexpr OperandInfo info{OperandKind::optional_number, int_min, int_max};
  static constexpr std::int64_t absent = std::numeric_limits<std::int64_t>::min();
  std::int64_t value = absent;
};

// A primitive value in canonical form. Its kind is that of the nearest field or element kind before it.
struct Value {
  static constexpr OperandInfo info{OperandKind::value};
  Word bits;
};

// A primitive kind.
struct ElementKind {
  static constexpr OperandInfo info{OperandKind::element_kind};
  ElementKind() = default;
  constexpr ElementKind(Kind kind) : code(static_cast<std::int64_t>(kind)) {}
  constexpr Kind kind() const { return static_cast<Kind>(code); }
  std::int64_t code;
};

template <OperandKind Which>
struct TypeOperand {
  static constexpr OperandInfo info{Which};
  TypeOperand() = default;
  constexpr TypeOperand(Type type) : code(type.code()) {}
  constexpr Type type() const { return Type::from_code(code); }
  std::int64_t code;
};

using ClassType = TypeOperand<OperandKind::class_type>;
using ArrayType = TypeOperand<OperandKind::array_type>;
using AnyType = TypeOperand<OperandKind::any_type>;

// A field, named by the class that declares it and its position among that class's own fields.
struct FieldId {
  static constexpr FieldId from_code(std::int64_t code) {
    return {static_cast<int>(code >> 16), static_cast<int>(code & 0xffff)};
  }
  constexpr std::int64_t code() const { return std::int64_t{class_index} << 16 | position; }
  int class_index;
  int position;
};

template <OperandKind Which>
struct FieldOperand {
  static constexpr OperandInfo info{Which};
  FieldOperand() = default;
  constexpr FieldOperand(FieldId field) : code(field.code()) {}
  constexpr FieldId id() const { return FieldId::from_code(code); }
  std::int64_t code;
};

using PrimitiveField = FieldOperand<OperandKind::primitive_field>;
using ReferenceField = FieldOperand<OperandKind::reference_field>;

}  // namespace jmemcheck
