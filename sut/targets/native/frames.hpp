// The operations on frames and on removable allocations, as methods on the native runtime's stacks.
#pragma once

#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/frames.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::native {

using Body = std::span<const Operation>;

void execute(const op::Call& op, Body body, NativeMachine& machine);
void execute(const op::CallNative& op, Body body, NativeMachine& machine);
void execute(const op::StackTrace& op, NativeMachine& machine);
void execute(const op::Recurse& op, Body body, NativeMachine& machine);
void execute(const op::StartVm& op, NativeMachine& machine);
void execute(const op::Escape& op, Body body, NativeMachine& machine);
void execute(const op::DiscardArray& op, Body body, NativeMachine& machine);

// A stack trace knows the frames of `recurse` by this.
inline constexpr std::string_view recursive_method_name = "down";

// Runs the method on the current thread's stack.
jmem::Completion invoke(NativeMachine& machine, const jmem::Method& method,
                        std::span<const jmem::Value> arguments = {});

// Observes the reference, stores it, and observes the cells of its object.
void hand_back(NativeMachine& machine, Slot slot, jmem::Ref object);

}  // namespace jmemcheck::native
