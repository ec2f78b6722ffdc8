// op::Recurse. Local 0 of a frame is its level.

#include "sut/targets/native/frames.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Completion;
using jmem::Error;
using jmem::Value;

enum Pc : jmem::Pc { entry, call, after_call, handler };

// About what a trip through the class library takes in HotSpot.
constexpr std::uint32_t trip_bytes = 4 * kib;

class Recursion {
 public:
  Recursion(const op::Recurse& op, Body body, NativeMachine& machine) : op_(op), body_(body), machine_(machine) {
    down_.body = [this](jmem::JvmStack& stack, jmem::Frame& frame) { return step(stack, frame); };
    trip_.native_body = [this](jmem::JvmStack& stack, jmem::NativeFrame& frame) {
      const Value level = frame.argument(0);
      return stack.invoke(stack.thread(), down_, {&level, 1});
    };
  }

  Error run() {
    if (op_.locking.value != op::Recurse::unlocked) {
      const auto created = thread_.new_instance(machine_.memory.runtime().classes().object_class());
      if (!created.ok()) {
        return created.error();
      }
      lock_ = created.value();
    }
    const Value first_level = Value::of(1);
    note(invoke(machine_, down_, {&first_level, 1}).error);
    if (!body_ran_) {
      run_body(0);
    }
    machine_.out.value(left_in_turn_);
    machine_.out.value(intact_);
    machine_.out.value(jmem::holds_lock(thread_, lock_) ? 1 : 0);
    return Error::kNone;
  }

 private:
  static Value mark(std::int32_t level, int n) {
    return {static_cast<std::uint32_t>(level) * (2U * n + 3), jmem::ValueType::kInt};
  }

  void note(Error error) { ending_ = ending_ == Error::kNone ? error : ending_; }

  jmem::Step step(jmem::JvmStack& stack, jmem::Frame& frame) {
    const std::int32_t level = frame.local(0).as_int();
    if (stack.pc() == entry) {
      for (int n = 0; n < op_.marked_locals(); ++n) {
        frame.set_local(1 + op_.marked_local(n), mark(level, n));
      }
      if (op_.locking.value != op::Recurse::unlocked) {
        note(stack.enter_monitor(lock_));
      }
      depth_ = level;
      if (level < op_.frames.value) {
        frame.push(Value::of(level + 1));
        stack.jump(call);
        return jmem::Step::calling(level <= op_.native_trips.value ? trip_ : down_);
      }
    }
    Completion end = Completion::returning();
    const bool is_near_end = depth_ - level < op_.distance.value;
    if (stack.pc() == handler) {
      note(frame.caught());
      threw_on_ += is_near_end ? 1 : 0;
      end = is_near_end ? Completion::raising(frame.caught()) : end;
    }
    if (!is_near_end && !body_ran_) {
      run_body(level);
    }
    leave(level, frame);
    // A synchronized method leaves its monitor to the runtime.
    if (op_.locking.value == op::Recurse::synchronized_block) {
      note(stack.exit_monitor(lock_));
    }
    return end;
  }

  void run_body(std::int32_t level) {
    body_ran_ = true;
    const auto ending = ending_ == Error::kNone ? NativeMemory::Created{} : NativeMemory::thrown(ending_);
    for (const Word value : {Word(depth_), static_cast<Word>(ending.outcome), threw_on_, Word(level)}) {
      machine_.out.value(value);
    }
    machine_.out.value(jmem::holds_lock(thread_, lock_) ? 1 : 0);
    machine_.finish_allocating({.message = ending.message});
    machine_.run(body_);
  }

  void leave(std::int32_t level, const jmem::Frame& frame) {
    left_in_turn_ += level == (left_ == 0 ? depth_ : left_ - 1) ? 1 : 0;
    left_ = level;
    bool is_intact = true;
    for (int n = 0; n < op_.marked_locals(); ++n) {
      is_intact &= frame.local(1 + op_.marked_local(n)) == mark(level, n);
    }
    intact_ += is_intact ? 1 : 0;
  }

  const op::Recurse& op_;
  Body body_;
  NativeMachine& machine_;
  jmem::Thread& thread_ = machine_.memory.thread();
  jmem::Local lock_{thread_};
  jmem::Method down_{.name = std::string(recursive_method_name),
                     .argument_slots = 1,
                     .max_locals = static_cast<std::uint16_t>(1 + op_.locals.value),
                     .max_stack = 1,
                     .max_monitors = 1,
                     .handlers = {{call, after_call, handler}}};
  jmem::Method trip_{.name = "trip", .argument_slots = 1, .max_locals = 1, .native_frame_bytes = trip_bytes};

  std::int32_t depth_ = 0;
  std::int32_t left_ = 0;
  Error ending_ = Error::kNone;
  Word threw_on_ = 0;
  Word left_in_turn_ = 0;
  Word intact_ = 0;
  bool body_ran_ = false;
};

}  // namespace

void execute(const op::Recurse& op, Body body, NativeMachine& machine) {
  finish(machine, Recursion(op, body, machine).run());
}

}  // namespace jmemcheck::native
