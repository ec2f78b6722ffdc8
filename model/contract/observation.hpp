// What a target reports: a stream of words that holds one record for each operation it executed.
//
//   | header | value words ... | text, padded with zero bytes to whole words |
//
//   header:  bits 0-7 outcome   bit 8 collected   bits 16-31 text bytes   bits 32-63 value words
//
// An operation that is inapplicable or throws has no effect and no values, unless its description says otherwise.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/contract/operands.hpp"

namespace jmemcheck {

enum class Outcome : std::uint8_t {
  ok,
  inapplicable,  // the slots do not hold what the operation works on, so the target did nothing
  out_of_memory,
  negative_array_size,
  clone_not_supported,
  stack_overflow,
  illegal_argument,
  illegal_monitor_state,
  linkage,
  class_format,
  no_class_def_found,
  exception_in_initializer,
  instantiation,
  no_such_field,
  no_such_method,
  other_throwable,  // stays last
};

// "ok", "inapplicable", or the simple name of the throwable's class.
std::string_view name_of(Outcome outcome);

struct RecordHeader {
  static constexpr std::size_t max_text_bytes = 1024;

  constexpr Word encode() const {
    return static_cast<Word>(outcome) | Word{collected} << 8 | Word{text_bytes} << 16 | Word{value_words} << 32;
  }
  static constexpr RecordHeader decode(Word word) {
    return {static_cast<Outcome>(word & 0xff), (word >> 8 & 1) != 0, static_cast<std::uint16_t>(word >> 16),
            static_cast<std::uint32_t>(word >> 32)};
  }
  constexpr std::size_t record_words() const { return std::size_t{1} + value_words + (text_bytes + 7U) / 8; }

  Outcome outcome = Outcome::ok;
  // The target has evidence that a collection ran since its previous record. It may miss some, and never invents one.
  bool collected = false;
  std::uint16_t text_bytes = 0;
  std::uint32_t value_words = 0;
};

struct Observation {
  Outcome outcome;
  bool collected;
  std::span<const Word> values;
  // The throwable's message; for `other_throwable`, its class name first. Not necessarily valid UTF-8.
  std::string_view text;
};

// Takes the first record off `stream`, unless no whole record is left.
inline bool take_observation(std::span<const Word>& stream, Observation& into) {
  if (stream.empty()) {
    return false;
  }
  const RecordHeader header = RecordHeader::decode(stream.front());
  if (header.record_words() > stream.size()) {
    return false;
  }
  const Word* values = stream.data() + 1;
  stream = stream.subspan(header.record_words());
  into.outcome = header.outcome;
  into.collected = header.collected;
  into.values = {values, header.value_words};
  into.text = {reinterpret_cast<const char*>(values + header.value_words), header.text_bytes};
  return true;
}

inline std::optional<Observation> take_observation(std::span<const Word>& stream) {
  Observation taken{};
  return take_observation(stream, taken) ? std::optional(taken) : std::nullopt;
}

// How a reference is observed: by what the object says of itself and by the lowest slot that holds the same object,
// taken before the operation writes any slot. Null is the word 0.
//
//   bits 0-31 array length, or 0   bits 32-47 type code   bits 48-55 lowest slot + 1, or 0
struct ReferenceView {
  static constexpr int no_slot = -1;

  constexpr Word encode() const {
    return Word{static_cast<std::uint32_t>(length)} | Word{type.code()} << 32 | static_cast<Word>(slot + 1) << 48;
  }
  static constexpr ReferenceView decode(Word word) {
    return {Type::from_code(static_cast<std::int64_t>(word >> 32 & 0xffff)), static_cast<std::int32_t>(word),
            static_cast<int>(word >> 48 & 0xff) - 1};
  }

  Type type;
  std::int32_t length = 0;
  int slot = no_slot;
};

// An observed value of any kind in words, such as "-1", "null" or "int[5] that s3 holds".
std::string describe_value(Kind kind, Word value);

// How the execution of one trace came to its end.
enum class Ending : std::uint8_t {
  completed,
  crashed,    // the process died during the operation after the last record
  hung,       // that operation showed no progress within the deadline
  too_slow,   // it was still making progress when the time ran out
  too_large,  // the process was ended because it took far more memory than the trace's limits allow
};

// All that a target yields for one trace. The views last only for the call that receives it.
struct Execution {
  std::span<const Word> observations;
  Ending ending = Ending::completed;
  // Unless completed: what happened, such as "killed by SIGSEGV", and the tail of the process's output.
  std::string_view cause;
  std::string_view output;
};

}  // namespace jmemcheck
