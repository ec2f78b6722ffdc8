// Scalar replacement. An object that has not escaped its method need not exist: its fields can be locals of the frame,
// where references are roots like any other, and its monitor need not be entered.
#pragma once

#include <cstdint>
#include <vector>

#include "jmem/stack/jvm_stack.hpp"

namespace jmem {

struct RemovedObject {
  struct Variable {
    // As for Class::field, or the index of an element.
    std::uint32_t position;
    std::uint16_t local;
  };

  const Class* type = nullptr;
  std::int32_t length = 0;
  // The others have their default values.
  std::vector<Variable> variables;
  bool is_locked = false;
};

// Stores to a field or an element, by its position.
void write_variable(Thread& thread, Ref object, std::uint32_t position, Value value);

// Creates the object after all, from the locals of the current frame, which then holds its monitor if it is locked.
// May collect. On kHeapSpace nothing has changed, so the body can raise that at the pc of the escape.
Result<Ref> materialise(JvmStack& stack, const RemovedObject& removed);

}  // namespace jmem
