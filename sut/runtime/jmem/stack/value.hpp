// What local variables and operand stacks hold, and how a call ends.
#pragma once

#include <bit>
#include <cstdint>

#include "jmem/object/ref.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

// The number of an instruction in its method. A class file's code has fewer than 65,536 bytes.
using Pc = std::uint16_t;
// What the pc register holds in a native method and in an empty stack.
inline constexpr Pc kUndefinedPc = 0xffff;

// The computational types of JVMS 2.11.1.
enum class ValueType : std::uint32_t { kNone, kInt, kFloat, kReference, kReturnAddress, kLong, kDouble };

constexpr unsigned slots_of(ValueType type) { return type >= ValueType::kLong ? 2 : type != ValueType::kNone ? 1 : 0; }

// A reference in a Value is no root: it is valid for as long as a Ref is.
struct Value {
  static constexpr Value of(std::int32_t value) { return {static_cast<std::uint32_t>(value), ValueType::kInt}; }
  static constexpr Value of(std::int64_t value) { return {static_cast<std::uint64_t>(value), ValueType::kLong}; }
  static constexpr Value of(float value) { return {std::bit_cast<std::uint32_t>(value), ValueType::kFloat}; }
  static constexpr Value of(double value) { return {std::bit_cast<std::uint64_t>(value), ValueType::kDouble}; }
  static constexpr Value of(Ref value) { return {word_index(value), ValueType::kReference}; }
  static constexpr Value return_address(Pc pc) { return {pc, ValueType::kReturnAddress}; }

  std::int32_t as_int() const { return static_cast<std::int32_t>(bits_of(ValueType::kInt)); }
  std::int64_t as_long() const { return static_cast<std::int64_t>(bits_of(ValueType::kLong)); }
  float as_float() const { return std::bit_cast<float>(static_cast<std::uint32_t>(bits_of(ValueType::kFloat))); }
  double as_double() const { return std::bit_cast<double>(bits_of(ValueType::kDouble)); }
  Ref as_ref() const { return ref_at(bits_of(ValueType::kReference)); }
  Pc as_return_address() const { return static_cast<Pc>(bits_of(ValueType::kReturnAddress)); }

  std::uint64_t bits_of(ValueType expected) const {
    JMEM_DCHECK(type == expected, "a value of type {} was used as type {}", static_cast<int>(type),
                static_cast<int>(expected));
    return bits;
  }

  bool operator==(const Value&) const = default;

  std::uint64_t bits = 0;
  ValueType type = ValueType::kNone;
};

// The end of a call. The runtime's own errors have no object, so raising and catching one needs no memory.
struct [[nodiscard]] Completion {
  static Completion returning(Value result = {}) { return {result}; }
  static Completion throwing(Ref throwable) { return {Value::of(throwable), Error::kThrown}; }
  static Completion raising(Error error) { return {Value::of(kNull), error}; }

  bool ok() const { return error == Error::kNone; }

  // The result, or with an error the thrown object.
  Value value;
  Error error = Error::kNone;
};

}  // namespace jmem
