// What a class keeps of its declarations. All of it lies in its loader's arena.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "jmem/object/ref.hpp"

namespace jmem {

class Class;
class Thread;

// The descriptor of each primitive Kind.
inline constexpr std::string_view kPrimitiveDescriptors = "ZBCSIJFD";

// How a symbolic reference names a field or a method.
struct MemberName {
  std::string_view name;
  std::string_view descriptor;  // "I", "(Ljava/lang/Object;)V"

  bool operator==(const MemberName&) const = default;
};

// A static variable, which statics.hpp reads and writes. It holds its default value from the class's definition on.
struct StaticField {
  const Class* owner = nullptr;
  void* address = nullptr;
  MemberName name;
  Kind kind = Kind::kInt;
  std::uint16_t constant_index = 0;  // of its ConstantValue in the owner's pool, or 0
};

struct MethodInfo {
  MemberName name;
  std::span<const std::uint8_t> code;
  std::uint16_t access_flags = 0;
  std::uint16_t argument_slots = 0;
  std::uint16_t max_locals = 0;
  std::uint16_t max_stack = 0;
  // Both are set by the class table.
  const Class* owner = nullptr;
  mutable const std::byte* compiled_code = nullptr;  // read it through ClassTable::compiled_code
};

struct ClassFlags {
  bool is_interface = false;
  bool is_abstract = false;  // an interface always is
  bool is_final = false;
  bool declares_default_methods = false;  // of an interface: any that is neither abstract nor static
};

// Which of java.lang.ref's classes a class is or extends.
enum class ReferenceKind : std::uint8_t { kNone, kSoft, kWeak, kPhantom };

enum class InitState : std::uint8_t { kLoaded, kLinked, kBeingInitialized, kInitialized, kErroneous };

// Where a class stands in JVMS 5.5. Array classes and java.lang.Object start as initialised; the code that initialises
// classes makes every later change.
struct InitSlot {
  std::atomic<InitState> state = InitState::kLoaded;
  const Thread* initializing_thread = nullptr;
};

// A class's initialiser and other code. The class only keeps it, until it is unloaded; that happens during a
// collection, so its destructor must not call into the Runtime.
struct ClassBehavior;

}  // namespace jmem
