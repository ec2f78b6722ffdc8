// Operations on loaders and the classes that they define. Loaders, Class objects, and instances and arrays of these
// classes lie in slots as objects of the foreign type.
//
// The classes are named L0 to L3. Each has one static variable of every kind, one constant of every primitive kind, and
// symbolic references to all four names, which its loader resolves to its own class or else to one of an ancestor.
// A seed chooses the constants: the same name and seed are the same bytes.
//
// After an OutOfMemoryError in a definition or a resolution nobody knows what a loader has recorded. From then on every
// operation on that loader, on those related to it by parents, and on their classes and objects is inapplicable.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

inline constexpr int class_name_count = 4;
inline constexpr int class_seed_count = 8;
inline constexpr int watch_count = 4;
using ClassName = Number<0, class_name_count - 1>;
using ClassSeed = Number<0, class_seed_count - 1>;
using Watch = Number<0, watch_count - 1>;

// The value in the class file. The first seed gives those with only the sign bit set, such as -0.0.
inline Word class_constant(std::int64_t name, std::int64_t seed, Kind kind) {
  const auto number = static_cast<Word>((seed * class_name_count + name) * kind_count + static_cast<int>(kind) + 1);
  const Word mixed = number * 0x9e3779b97f4a7c15;
  return canonical_value(kind, seed == 0 && name == 0 ? Word{1} << (least_bits(kind) - 1) : mixed ^ mixed >> 29);
}

// The new loader has no parent unless that slot holds a loader. Observes the new reference.
struct NewLoader {
  static constexpr std::string_view name = "new_loader";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot parent;
};

// Defines and initialises a class. Observes its Class object.
struct DefineClass {
  static constexpr std::string_view name = "define_class";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot loader;
  ClassName class_name;
  ClassSeed seed;
};

// Offers the loader a class file that breaks the format. A class that is accepted is not used.
struct DefineDamaged {
  static constexpr std::string_view name = "define_damaged";
  static constexpr CapabilitySet needs{Capability::class_loading};
  enum Damage : std::uint8_t {
    truncated,  // to `length` modulo its size
    wrong_magic,
    trailing_byte,
    unknown_constant_tag,
    constant_index_out_of_range,
    constant_of_wrong_type,
    malformed_text,
    malformed_descriptor,
    repeated_field,
    repeated_method,
    method_without_code,
    contradictory_flags,
    damage_count
  };
  Slot loader;
  ClassName class_name;
  Number<0, damage_count - 1> damage;
  Count length;
};

// An instance of the class if `dimensions` is 0, and else an empty array of it. Observes the new reference.
struct NewOfClass {
  static constexpr std::string_view name = "new_of_class";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot type;
  Number<0, 3> dimensions;
};

// The class of such an instance, or the element type of such an array. Observes the reference.
struct ClassOf {
  static constexpr std::string_view name = "class_of";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot object;
};

// The defining loader of a class, or of the class of such an instance, such an array or an array that `new_array` could
// make. Observes the reference, which is null for the bootstrap loader.
struct LoaderOf {
  static constexpr std::string_view name = "loader_of";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot object;
};

// The instanceof instruction in the class's own code, on any object or null. Observes 1 or 0.
struct InstanceOf {
  static constexpr std::string_view name = "instance_of";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot object;
  Slot type;
};

// Observes the value.
struct GetStatic {
  static constexpr std::string_view name = "get_static";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot type;
  ElementKind kind;
};

struct PutStatic {
  static constexpr std::string_view name = "put_static";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot type;
  ElementKind kind;
  Value value;
};

// Observes the reference.
struct GetStaticRef {
  static constexpr std::string_view name = "get_static_ref";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot to;
  Slot type;
};

struct PutStaticRef {
  static constexpr std::string_view name = "put_static_ref";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot type;
  Slot from;
};

// The ldc instruction. Observes the value.
struct LoadConstant {
  static constexpr std::string_view name = "load_constant";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Slot type;
  ElementKind kind;
};

// Has the code of `type` use a symbolic reference to the class `class_name` or to a member of it. If that succeeds, it
// observes how many parents lie between the two classes' loaders, or -1, then the result as a long, and then the other
// class's Class object, which goes to `to`.
struct Resolve {
  static constexpr std::string_view name = "resolve";
  static constexpr CapabilitySet needs{Capability::class_loading};
  enum Use : std::uint8_t {
    the_class,     // the result is 0
    static_field,  // the result is the other class's static long
    // The method returns its class's long constant. After the call, the caller adds twice its own.
    static_method,
    missing_field,
    missing_method,
    use_count
  };
  Slot to;
  Slot type;
  ClassName class_name;
  Number<0, use_count - 1> use;
};

// Points one of a few weak references at the Class object.
struct WatchClass {
  static constexpr std::string_view name = "watch_class";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Watch watch;
  Slot type;
};

// Observes 0 if that reference has been cleared, and else 1. Inapplicable if it was never pointed at a class.
struct IsLoaded {
  static constexpr std::string_view name = "is_loaded";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Watch watch;
};

using ClassOperations =
    OperationList<NewLoader, DefineClass, DefineDamaged, NewOfClass, ClassOf, LoaderOf, InstanceOf, GetStatic,
                  PutStatic, GetStaticRef, PutStaticRef, LoadConstant, Resolve, WatchClass, IsLoaded>;

}  // namespace jmemcheck::op
