// Scripted classes: classes and interfaces whose initialisers and constructors follow a short list of steps, and log
// what happens to them. They are named K0, K1, ... and are apart from the classes whose instances the slots hold.
//
// Each has a static int and a constant. A class also has a static method, an int field and a transient one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jmemcheck {

enum class Verb : std::uint8_t {
  // Active uses of a class.
  get,           // getstatic
  get_constant,  // getstatic of a field with a ConstantValue attribute
  put,           // putstatic
  invoke,        // invokestatic
  new_,          // new, one argument, the constructor, and then a report of every field
  new_abstract,  // new on an abstract class or an interface
  for_name,      // Class.forName, asked to initialise
  // Passive uses.
  array,        // anewarray
  literal,      // ldc
  instance_of,  // instanceof
  load,         // Class.forName, asked not to initialise
  // The rest stand only in scripts.
  assign,   // sets the class's own static in an initialiser, its own two fields in a constructor
  call,     // in a constructor: calls the virtual method, which reports the field of the class that declares it
  collect,  // System.gc
  throw_,
};
inline constexpr int verb_count = 15;

// What a step throws, and what else may be caught.
enum class ThrowableKind : std::uint8_t {
  unchecked,      // a RuntimeException
  checked,        // any other Exception
  plain,          // a Throwable that is neither an Exception nor an Error
  error,          // an Error
  out_of_memory,  // the VM's own, brought about by asking for an array of 16 GiB
  // No step throws these.
  no_class_def_found,
  instantiation,
  other,
};
inline constexpr int scripted_throwable_count = 5;

struct Step {
  static constexpr Step from_code(std::int64_t code) {
    return {static_cast<Verb>(code & 0xff), static_cast<int>(code >> 8 & 0xff), static_cast<int>(code >> 16 & 0xff),
            static_cast<ThrowableKind>(code >> 24 & 0xf), (code >> 28 & 1) != 0};
  }
  constexpr std::int32_t code() const {
    return static_cast<int>(verb) | target << 8 | via << 16 | static_cast<int>(thrown) << 24 | (caught ? 1 << 28 : 0);
  }

  constexpr bool is_use() const { return verb < Verb::assign; }
  constexpr bool is_active_use() const { return verb < Verb::array; }
  constexpr bool names_member() const { return verb <= Verb::invoke; }

  // While threads race, a script of class `owner` leaves out these steps. Then locks are taken in falling order, so
  // nothing deadlocks, and how a class ends up does not depend on which thread came first.
  constexpr bool is_skipped_in_race(int owner) const {
    return is_use() && (target > owner || verb == Verb::put || verb == Verb::new_abstract);
  }

  bool operator==(const Step&) const = default;

  Verb verb = Verb::get;
  // The class that a use is about, and the one that the instruction names: the same, or one that inherits the member.
  int target = 0;
  int via = 0;
  ThrowableKind thrown = ThrowableKind::unchecked;
  // Whether the script catches and logs what a use throws, and goes on.
  bool caught = false;
};

struct ScriptedClass {
  static constexpr std::size_t max_classes = 128;
  static constexpr std::size_t max_interfaces = 4;
  static constexpr std::size_t max_steps = 8;
  // Direct and indirect ones, each counted once for every path that leads to it.
  static constexpr std::size_t max_supertypes = 32;

  // What the members of class number n hold, once something was stored in them.
  static constexpr std::int32_t assigned_value(int n) { return 1000 + n; }
  static constexpr std::int32_t constant_value(int n) { return 2000 + n; }
  static constexpr std::int32_t put_value(int n) { return 3000 + n; }
  static constexpr std::int32_t serialised_value(int n) { return 4000 + n; }

  bool is_instantiable() const { return !is_interface && !is_abstract; }
  bool operator==(const ScriptedClass&) const = default;

  bool is_interface = false;
  bool has_default_method = false;  // for an interface
  bool is_abstract = false;         // for a class
  bool overrides = false;           // the virtual method, which a class without a superclass declares anyway
  bool serializable = false;        // whether the type itself names Serializable; subtypes inherit that
  // Supertypes come earlier in the trace.
  std::optional<int> superclass;
  std::vector<int> interfaces;
  // Absent for a class that has no initialiser at all.
  std::optional<std::vector<Step>> initialiser;
  // What the constructor does once that of the superclass has returned.
  std::vector<Step> constructor;
};

using ScriptedClasses = std::span<const ScriptedClass>;

// "K3".
std::string scripted_name(int index);

// Whether `type` is `ancestor`, or extends or implements it.
bool is_subtype(ScriptedClasses classes, int type, int ancestor);
// Whether it or a supertype names Serializable.
bool is_serializable(ScriptedClasses classes, int type);

// Each gives the reason why no class file could express the thing, or why a trace may not hold it; or nothing.
std::optional<std::string_view> flaw_in_use(ScriptedClasses classes, Step use);
std::optional<std::string_view> flaw_in_class(ScriptedClasses classes, int index);

}  // namespace jmemcheck
