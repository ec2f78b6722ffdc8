// What a class file says of a method, with a C++ callable in place of the bytecode.
// Threading: not changed while it has a frame on any stack.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "jmem/stack/value.hpp"

namespace jmem {

class Class;
class Frame;
class JvmStack;
class NativeFrame;
struct Method;

// Why a body hands control back to the stack: to call, or because it has completed.
struct [[nodiscard]] Step {
  Step(Completion how) : completion(how) {}
  // Takes the arguments off the operand stack. The caller goes on at the next pc, with the result pushed.
  static Step calling(const Method& method) { return Step(method); }

  const Method* callee = nullptr;
  Completion completion;

 private:
  explicit Step(const Method& method) : callee(&method) {}
};

// A row of the exception table. The first row that fits is taken.
struct ExceptionHandler {
  Pc start_pc;
  Pc end_pc;  // exclusive
  Pc handler_pc;
  // Null catches everything. One of the runtime's own errors is caught by the class that has its throwable's name.
  const Class* catch_type = nullptr;
};

struct LineNumber {
  Pc start_pc;
  std::uint16_t line;
};

struct Method {
  bool is_native() const { return static_cast<bool>(native_body); }

  std::string name;
  const Class* owner = nullptr;

  // In slots, of which a long or a double takes two. The arguments, with the receiver if any, are the first locals.
  std::uint16_t argument_slots = 0;
  std::uint16_t max_locals = 0;
  // In a native method, the number of local handles.
  std::uint16_t max_stack = 0;
  // The most monitor entries that one frame holds at a time.
  std::uint16_t max_monitors = 0;

  // Runs whenever its frame becomes the current one: on entry, after a call, and at a handler. It finds out which from
  // the pc. So Java recursion, however deep, takes nothing from the C++ stack.
  std::function<Step(JvmStack&, Frame&)> body;
  std::vector<ExceptionHandler> handlers;
  // By ascending start_pc.
  std::vector<LineNumber> lines;

  // In place of `body`. Runs once for each call, and calls back with JvmStack::invoke.
  std::function<Completion(JvmStack&, NativeFrame&)> native_body;
  // What a native frame takes beside its slots, for the variables of its C function. A multiple of 8.
  std::uint32_t native_frame_bytes = 1024;
};

}  // namespace jmem
