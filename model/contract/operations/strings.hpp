// Operations on strings, which lie in slots as objects of the foreign type. An operation is inapplicable unless the
// slots that it reads hold strings. A string is observed as its reference, then its length, then its checksum.
//
// A text is a stretch of an endless random sequence, so neighbouring stretches concatenate to a longer one. The
// sequence depends on the *epoch*, a number that a target must not use for two cases that share an intern table. That
// is what makes a long text one that nobody has interned before.
#pragma once

#include <string>

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

struct Text {
  enum Alphabet : std::uint8_t {
    letters,
    latin1,
    utf16,      // with lone surrogates; as little-endian bytes, it is the latin1 sequence
    colliding,  // "Aa" and "BB", so aligned texts of one length share their String.hashCode
  };
  static constexpr int max_length = 16384;
  static constexpr Word multiplier = 0x9e3779b97f4a7c15;

  static constexpr unsigned random_byte(Word epoch, Word index) {
    Word mixed = ((epoch << 40) + index + 1) * multiplier;
    mixed = (mixed ^ mixed >> 29) * multiplier;
    return static_cast<unsigned>((mixed ^ mixed >> 32) * multiplier >> 56);
  }

  static constexpr char16_t character(Word epoch, std::int64_t alphabet, Word index) {
    switch (alphabet) {
      case letters:
        return static_cast<char16_t>('a' + random_byte(epoch, index) % 26);
      case latin1:
        return static_cast<char16_t>(random_byte(epoch, index));
      case utf16:
        return static_cast<char16_t>(random_byte(epoch, 2 * index) | random_byte(epoch, 2 * index + 1) << 8);
      default:
        return random_byte(epoch, index / 2) % 2 == 0 ? u"Aa"[index % 2] : u'B';
    }
  }

  template <class Op>
  static std::u16string of(const Op& op, Word epoch) {
    std::u16string text;
    for (std::int64_t i = 0; i < op.length.value; ++i) {
      text += character(epoch, op.alphabet.value, op.start.value + i);
    }
    return text;
  }

  static constexpr Word checksum(std::u16string_view text) {
    Word sum = 0;
    for (const char16_t unit : text) {
      sum = (sum + unit + 1) * multiplier;
    }
    return sum;
  }
};

using Alphabet = Number<Text::letters, Text::colliding>;
using TextLength = Number<0, Text::max_length>;

inline constexpr int literal_holder_count = 4;
using LiteralHolder = Number<0, literal_holder_count - 1>;

// new String(char[]). Observes the epoch, then the string.
struct NewString {
  static constexpr std::string_view name = "new_string";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot to;
  Alphabet alphabet;
  Index start;
  TextLength length;
};

// Defines, in a new loader, a class that has the text as a literal, and executes its ldc. The class then takes the
// place of the one that `holder` kept. Observes the epoch, also when it runs out of memory, and then the string.
struct LoadLiteral {
  static constexpr std::string_view name = "load_literal";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot to;
  LiteralHolder holder;
  Alphabet alphabet;
  Index start;
  TextLength length;
};

// Executes that ldc again. Inapplicable if the holder has no class. Observes the string.
struct ReloadLiteral {
  static constexpr std::string_view name = "reload_literal";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot to;
  LiteralHolder holder;
};

// String.intern. Observes the string.
struct Intern {
  static constexpr std::string_view name = "intern";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot to;
  Slot string;
};

// The + operator. Inapplicable where the result would be longer than a text may be, or empty: compilers differ in
// whether that is a new string. Observes the string.
struct Concatenate {
  static constexpr std::string_view name = "concatenate";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot to;
  Slot first;
  Slot second;
};

// Observes the string.
struct ReadString {
  static constexpr std::string_view name = "read_string";
  static constexpr CapabilitySet needs{Capability::strings};
  Slot string;
};

// The strings of a flood or a race are equal to no other: each spells the epoch and a serial number of the case in
// eight hexadecimal digits each, and is filled up with '#'.
inline constexpr int serial_digits = 16;
using SerialLength = Number<serial_digits + 1, int_max>;

// Interns `count` new strings. If `keep` is 1, the results join a chain of Object[2] that the target holds outside the
// slots. Observes how many it interned, and then for how many the result was not the receiver; both also when it runs
// out of memory.
struct FloodInterned {
  static constexpr std::string_view name = "flood_interned";
  static constexpr CapabilitySet needs{Capability::strings};
  SerialLength length;
  Count count;
  Number<0, 1> keep;
};

// Interns a copy of each string in that chain. Observes for how many it did, and then for how many the result was not
// the chain's string; both also when it runs out of memory.
struct ReinternFlood {
  static constexpr std::string_view name = "reintern_flood";
  static constexpr CapabilitySet needs{Capability::strings};
};

// Takes that chain apart. Observes the number of its strings.
struct ReleaseFlood {
  static constexpr std::string_view name = "release_flood";
  static constexpr CapabilitySet needs{Capability::strings};
};

// This thread and `threads` others each intern their own copies of the same `count` new strings, and keep the results.
// Observes for how many of the strings they did not all get the same object.
struct RaceToIntern {
  static constexpr std::string_view name = "race_to_intern";
  static constexpr CapabilitySet needs{Capability::strings, Capability::threads};
  Number<1, 16> threads;
  Count count;
};

using StringOperations = OperationList<NewString, LoadLiteral, ReloadLiteral, Intern, Concatenate, ReadString,
                                       FloodInterned, ReinternFlood, ReleaseFlood, RaceToIntern>;

}  // namespace jmemcheck::op
