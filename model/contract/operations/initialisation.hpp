// Operations on scripted classes (model/contract/scripts.hpp): their initialisation, and the making of their instances.
//
// All but the last observe the events that the classes log meanwhile, and end `ok`: a throwable that escapes a use is
// caught and logged. A target may make one that no script explains the outcome as well, for the sake of its text.
#pragma once

#include "model/contract/operation.hpp"
#include "model/contract/scripts.hpp"

namespace jmemcheck {

struct ScriptedType {
  static constexpr OperandInfo info{OperandKind::scripted_type};
  std::int64_t index;
};

// A step that is a use of a class, and not `caught`.
struct ClassUse {
  static constexpr OperandInfo info{OperandKind::class_use};
  ClassUse() = default;
  constexpr ClassUse(Step use) : code(use.code()) {}
  constexpr Step step() const { return Step::from_code(code); }
  std::int64_t code;
};

// A throwable as it is caught.
struct Caught {
  static constexpr int wrapped_bit = 0x10;
  static constexpr Caught decode(std::int32_t value) {
    return {static_cast<ThrowableKind>(value & (wrapped_bit - 1)), (value & wrapped_bit) != 0};
  }
  constexpr std::int32_t encode() const { return static_cast<int>(kind) | (wrapped ? wrapped_bit : 0); }

  ThrowableKind kind;
  // Whether it is an ExceptionInInitializerError, and `kind` that of its cause.
  bool wrapped = false;
};

enum class EventKind : std::uint8_t {
  initialiser_began,
  initialiser_ended,   // normally
  argument_evaluated,  // between `new` and the constructor
  constructor_began,   // with its argument, before it passes that, plus 1, to the superclass's
  constructor_ended,   // normally
  override_ran,        // with the field of the class that declares it
  field_held,          // for each class of a finished instance, from its own upwards
  transient_held,      // after each of those
  use_completed,       // with the value read, or 0
  throwing,            // with the ThrowableKind; names no class
  caught,              // with the Caught; names no class
  arrived,             // a racing thread is about to begin its use; names no class
};

//   bits 0-7 kind   bits 8-15 scripted class   bits 16-23 racing thread from 1, or 0   bits 32-63 value
struct Event {
  constexpr Word encode() const {
    return static_cast<Word>(kind) | static_cast<Word>(type) << 8 | static_cast<Word>(thread) << 16 |
           Word{static_cast<std::uint32_t>(value)} << 32;
  }
  static constexpr Event decode(Word word) {
    return {static_cast<EventKind>(word & 0xff), static_cast<int>(word >> 8 & 0xff),
            static_cast<std::int32_t>(word >> 32), static_cast<int>(word >> 16 & 0xff)};
  }

  EventKind kind;
  int type = 0;
  std::int32_t value = 0;
  int thread = 0;
};

// The argument that `new` passes. The constructor that takes none passes 0 to the one that does.
inline constexpr std::int32_t constructor_argument = 1;

namespace op {

struct Use {
  static constexpr std::string_view name = "use";
  static constexpr CapabilitySet needs{Capability::class_initialisation};
  ClassUse use;
};

// Starts `threads` threads, which make the three uses in turn, one each and all at once, and waits for them. Every
// initialiser lingers at its start, so that the others get to wait for it. The events come in an order that agrees
// with happens-before. Observes none if it runs out of memory for the threads.
struct Race {
  static constexpr std::string_view name = "race";
  static constexpr CapabilitySet needs{Capability::class_initialisation};
  static constexpr int max_threads = 8;
  // Threads count from 1.
  constexpr Step use_of(int thread) const {
    return (thread % 3 == 1 ? first : thread % 3 == 2 ? second : third).step();
  }
  Number<2, max_threads> threads;
  ClassUse first;
  ClassUse second;
  ClassUse third;
};

// The use `new`, whose constructors also pass the reference in `from` up to the topmost, which stores it in a field.
// After the events, observes what that field holds, or null if there is no instance; it goes to `to`.
// Inapplicable to an abstract class and to an interface.
struct Construct {
  static constexpr std::string_view name = "construct";
  static constexpr CapabilitySet needs{Capability::class_initialisation};
  Slot to;
  Slot from;
  ScriptedType type;
};

// Makes the use `for_name` of the class and of each superclass, up to the first that throws. Then, with scripts and
// events turned off, makes an instance, sets each of its fields to serialised_value, and serialises it. Then
// deserialises it, and reports the copy's fields as `new` does. Inapplicable unless the class is Serializable and
// neither abstract nor an interface.
struct Deserialise {
  static constexpr std::string_view name = "deserialise";
  static constexpr CapabilitySet needs{Capability::class_initialisation, Capability::serialisation};
  ScriptedType type;
};

// Up to `count` times: `head = new Bulky(head, ++evaluated)`, where Bulky has `long_fields` fields of type long, and a
// constructor that allocates nothing. Then drops the chain. Observes how many it made and then `evaluated`, also when
// it runs out of memory.
struct ConstructUntilFull {
  static constexpr std::string_view name = "construct_until_full";
  static constexpr CapabilitySet needs{Capability::class_initialisation, Capability::heap_limit};
  static constexpr int long_fields = 1000;
  Count count;
};

using InitialisationOperations = OperationList<Use, Race, Construct, Deserialise, ConstructUntilFull>;

}  // namespace op
}  // namespace jmemcheck
