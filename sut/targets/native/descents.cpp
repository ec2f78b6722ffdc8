// op::Descent as a method on the thread's JVM stack.
#include "jmem/stack/jvm_stack.hpp"
#include "sut/targets/native/threads.hpp"

namespace jmemcheck::in_process {
namespace {

using jmem::Completion;
using jmem::Step;
using jmem::Value;

//   pc 0          entry: locals are the value and the number of frames to go
//   pc 2, 4, 6, 8 the four call sites, each followed by the place where it resumes
//   pc 10         the handler for a call that found no room
//   pc 12, 13     at the bottom, a call of `leaf_`, which shows whether the pc has outlasted the body
class Descender {
 public:
  explicit Descender(std::function<void()> at_bottom) : at_bottom_(std::move(at_bottom)) {
    method_.body = [this](jmem::JvmStack& stack, jmem::Frame& frame) { return step(stack, frame); };
  }

  // Gives the error if there is no stack, or no room for the first frame.
  jmem::Error descend(native::NativeMemory& memory, std::int64_t seed, std::int64_t frames) {
    const auto stack = memory.stack();
    const std::array arguments{Value::of(static_cast<std::int32_t>(seed)),
                               Value::of(static_cast<std::int32_t>(frames))};
    return stack.ok() ? stack.value()->invoke(memory.thread(), method_, arguments).error : stack.error();
  }

  // What kept the descent from its bottom.
  jmem::Error overflow() const { return overflow_; }

  void report(NativeMachine& machine) const {
    machine.out.value(frames_);
    machine.out.value(sites_);
    machine.out.value(locals_);
    machine.finish_allocating();
  }

 private:
  static constexpr jmem::Pc first_site_pc = 2;
  static constexpr jmem::Pc handler_pc = 10;
  static constexpr jmem::Pc bottom_pc = 12;

  Step step(jmem::JvmStack& stack, jmem::Frame& frame) {
    const auto value = static_cast<std::uint32_t>(frame.local(0).as_int());
    if (stack.pc() == handler_pc) {
      overflow_ = frame.caught();
    } else if (stack.pc() == bottom_pc + 1) {
      return Completion::returning();
    } else if (stack.pc() != 0) {
      ++frames_;
      sites_ = op::Descent::fold(sites_, (stack.pc() - first_site_pc) / 2);
      locals_ = op::Descent::fold(locals_, value);
    } else if (const std::int32_t to_go = frame.local(1).as_int(); to_go == 0) {
      stack.jump(bottom_pc);
      at_bottom_();
      return Step::calling(leaf_);
    } else {
      frame.push(Value::of(static_cast<std::int32_t>(op::Descent::next(value))));
      frame.push(Value::of(to_go - 1));
      stack.jump(static_cast<jmem::Pc>(first_site_pc + 2 * op::Descent::site(value)));
      return Step::calling(method_);
    }
    return Completion::returning();
  }

  jmem::Method method_{
      .name = "descend",
      .argument_slots = 2,
      .max_locals = 2,
      .max_stack = 2,
      .handlers = {{first_site_pc, handler_pc, handler_pc}, {bottom_pc, bottom_pc + 1, bottom_pc + 1}}};
  jmem::Method leaf_{.name = "leaf", .body = [](jmem::JvmStack&, jmem::Frame&) { return Completion::returning(); }};
  std::function<void()> at_bottom_;
  jmem::Error overflow_ = jmem::Error::kNone;
  std::uint32_t frames_ = 0;
  std::uint32_t sites_ = 0;
  std::uint32_t locals_ = 0;
};

}  // namespace

void execute(const op::Descend& op, std::span<const Operation> body, NativeMachine& machine) {
  Descender descender([&] {
    machine.out.finish();
    machine.run(body);
  });
  jmem::Error error = descender.descend(machine.memory, op.seed.value, op.frames.value);
  error = error == jmem::Error::kNone ? descender.overflow() : error;
  error == jmem::Error::kNone ? descender.report(machine) : machine.finish_allocating(machine.memory.thrown(error));
}

void execute(const op::DescendToOverflow& op, NativeMachine& machine) {
  Descender descender([] {});
  const jmem::Error error = descender.descend(machine.memory, op.seed.value, op::DescendToOverflow::max_frames);
  error == jmem::Error::kNone ? descender.report(machine) : machine.finish_allocating(machine.memory.thrown(error));
}

}  // namespace jmemcheck::in_process
