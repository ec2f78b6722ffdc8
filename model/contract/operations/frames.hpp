// Operations on a thread's pc register and stacks.
//
// Those with a body have two records, one before the body's and one after. If the first is not `ok`, the body does not
// run and there is no second.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// Runs a chain of `frames` methods, each of a class of its own, that plan_call() in frame_plan.hpp derives from the
// operands. Each fills its locals, leaves operands pending and calls the next. The last one empties the `held_slots`
// slots from `first` on, from which the frames took their references, and runs the body.
//
// The second record has what each frame observes as it gets control back, and then 0 if the oldest returned, or 1 plus
// the kind of what it threw.
struct Call {
  static constexpr std::string_view name = "call";
  static constexpr CapabilitySet needs{Capability::frames};
  static constexpr bool has_body = true;
  static constexpr int held_slots = 4;
  Slot held(int index) const { return {(first.index + index) % slot_count}; }
  Slot first;
  Number<1, 16> frames;
  Number<0, 300> locals;
  Number<0, 64> operands;
  Number<0, 8> handlers;
  Count seed;
};

// Moves the slot's reference into a handle of a native method, a global one if `global` is 1, and runs the body from
// there. The second record observes the reference as a frame of `call` does.
struct CallNative {
  static constexpr std::string_view name = "call_native";
  static constexpr CapabilitySet needs{Capability::frames, Capability::native_frames};
  static constexpr bool has_body = true;
  Slot slot;
  Number<0, 1> global;
};

// Observes the line number of each frame that `call` or `call_native` has on this thread, the newest first, up to the
// nearest frame of `recurse`.
struct StackTrace {
  static constexpr std::string_view name = "stack_trace";
  static constexpr CapabilitySet needs{Capability::frames, Capability::stack_traces};
  // As in java.lang.StackTraceElement.
  static constexpr std::int64_t native_line = -2;
};

// Recurses until a call fails, or until there are `frames` frames. Each has `locals` int locals beside its arguments.
// The first `native_trips` calls go through a native method. With `locking` 1 the method is synchronized, and with 2 it
// calls from a synchronized block. With `compilable` 0 it is written so that compilers leave it to the interpreter.
//
// The newest `distance` frames catch the throwable and throw it on; the next keeps it. The body runs in that frame, or
// in an older one if the target needs more room to record observations, or else after the last has left.
//
// The first record observes the depth reached, the Outcome that ended the descent, the number of frames that threw on,
// the depth at which the body runs, and 1 if the thread holds the monitor there. Its text is the throwable's message.
// The second observes how many frames left in their turn, how many of all had their locals, and the monitor again.
struct Recurse {
  static constexpr std::string_view name = "recurse";
  static constexpr CapabilitySet needs{Capability::frames};
  static constexpr bool has_body = true;
  enum Locking : std::int64_t { unlocked, synchronized_method, synchronized_block };
  // Only so many locals hold a value, spread evenly from the first to the last.
  int marked_locals() const { return locals.value < 6 ? static_cast<int>(locals.value) : 6; }
  int marked_local(int n) const {
    return n == 0 ? 0 : static_cast<int>((locals.value - 1) * n / (marked_locals() - 1));
  }
  Number<1, int_max> frames;
  Number<0, 65'000> locals;
  Count native_trips;
  Number<0, 2> locking;
  Number<0, 1> compilable;
  Count distance;
};

// Starts another instance of the target with that stack size. Observes how that went; the text is what it printed.
struct StartVm {
  static constexpr std::string_view name = "start_vm";
  static constexpr CapabilitySet needs{Capability::stack_limit};
  enum Result : Word { ran, refused, died };
  Number<1, 1 << 20> stack_kib;
};

using FrameOperations = OperationList<Call, CallNative, StackTrace, Recurse, StartVm>;

}  // namespace jmemcheck::op
