#include "sut/targets/native/frames.hpp"

#include "jmem/stack/global_handles.hpp"
#include "sut/targets/in_process/inspector.hpp"

namespace jmemcheck::native {
namespace {

constexpr std::string_view native_method_name = "call_native";

struct Handles : in_process::MachineArea {
  explicit Handles(NativeMachine& machine) : global(machine.memory.runtime()) {}
  jmem::GlobalHandles global;
};

}  // namespace

jmem::Completion invoke(NativeMachine& machine, const jmem::Method& method, std::span<const jmem::Value> arguments) {
  const auto stack = machine.memory.stack();
  return stack.ok() ? stack.value()->invoke(machine.memory.thread(), method, arguments)
                    : jmem::Completion::raising(stack.error());
}

void hand_back(NativeMachine& machine, Slot slot, jmem::Ref object) {
  machine.observe(object);
  machine[slot] = object;
  if (object != jmem::kNull) {
    in_process::Inspector(machine, 1).inspect(object);
  }
}

void execute(const op::CallNative& op, Body body, NativeMachine& machine) {
  jmem::Method method{.name = std::string(native_method_name), .max_stack = 1};
  method.native_body = [&](jmem::JvmStack& /*stack*/, jmem::NativeFrame& frame) {
    const jmem::Ref object = std::exchange(machine[op.slot], jmem::kNull);
    const auto run_body = [&] {
      finish(machine);
      machine.run(body);
    };
    if (op.global.value == 1) {
      jmem::GlobalHandles& handles = machine.area<Handles>().global;
      const jmem::GlobalHandle handle = handles.create(object);
      run_body();
      hand_back(machine, op.slot, handle.get());
      handles.destroy(handle);
    } else {
      const jmem::LocalHandle handle = frame.new_local(object).value();
      run_body();
      hand_back(machine, op.slot, frame.get(handle));
    }
    return jmem::Completion::returning();
  };
  finish(machine, invoke(machine, method).error);
}

void execute(const op::StackTrace& /*op*/, NativeMachine& machine) {
  const auto stack = machine.memory.stack();
  if (stack.ok()) {
    for (const jmem::StackTraceElement& element : stack.value()->stack_trace()) {
      const jmem::Method& method = *element.method;
      if (method.name == recursive_method_name) {
        break;
      }
      // Only the methods of `call` have lines.
      if (!method.lines.empty() || method.name == native_method_name) {
        machine.out.value(element.line);
      }
    }
  }
  finish(machine, stack.error());
}

void execute(const op::StartVm& op, NativeMachine& machine) {
  jmem::Config config = machine.memory.runtime().config();
  config.stacks.limit_bytes = op.stack_kib.value * kib;
  const auto runtime = jmem::Runtime::create(config);
  if (!runtime.ok()) {
    machine.out.value(op::StartVm::refused);
    machine.out.finish(Outcome::ok, runtime.error());
    return;
  }
  const jmem::Error error = jmem::JvmStack::create(*runtime.value()).error();
  machine.out.value(error == jmem::Error::kNone ? op::StartVm::ran : op::StartVm::refused);
  machine.out.finish(Outcome::ok, jmem::describe(error).message);
}

}  // namespace jmemcheck::native
