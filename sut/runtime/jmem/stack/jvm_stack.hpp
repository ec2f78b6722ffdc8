// One thread's pc register, JVM stack and native method stack.
//
// Frames of both kinds form one chain from the current frame to the oldest. A native frame lies in the native method
// stack, which is the JVM stack's own memory if the two are merged.
// Threading: any thread may create and destroy it; one at a time may use it. It must go before its runtime.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "jmem/gc/participant.hpp"
#include "jmem/stack/native_frame.hpp"
#include "jmem/stack/stack_memory.hpp"

namespace jmem {

class Runtime;
class Thread;
struct Config;

struct StackTraceElement {
  // As in java.lang.StackTraceElement.
  static constexpr int kUnknownLine = -1;
  static constexpr int kNativeLine = -2;

  const Method* method;
  Pc pc;
  int line;
};

class JvmStack final : private CollectionParticipant {
 public:
  // A `limit_bytes` of 0 asks for the configured one; others are brought into its range, as java.lang.Thread's hint is.
  // Fails with kThreadStack if there is no memory for the JVM stack or for the native method stack.
  static Result<std::unique_ptr<JvmStack>> create(Runtime& runtime, std::size_t limit_bytes = 0);

  JvmStack(const JvmStack&) = delete;
  JvmStack& operator=(const JvmStack&) = delete;
  ~JvmStack();

  // Runs the method to its end, on top of the frames that there are. Fails with kStackOverflow or kStackGrowth where a
  // frame does not fit and no handler above this call takes the error. A C++ exception from a body drops the frames.
  Completion invoke(Thread& thread, const Method& method, std::span<const Value> arguments = {});

  // For bodies.
  Thread& thread() const { return *thread_; }
  Pc pc() const { return pc_; }
  void jump(Pc target) {
    JMEM_DCHECK(pc_ != kUndefinedPc && target != kUndefinedPc, "a jump from pc {} to {}", pc_, target);
    pc_ = target;
  }

  // The dynamic link: the class whose RuntimePool resolves the current method's constants. A class stays loaded for as
  // long as one of its methods has a frame.
  const Class& current_class() const;

  // monitorenter and monitorexit, on behalf of the current frame. Entering may collect. However the frame ends, it
  // releases the monitors that it still holds, so a synchronized method only has to enter.
  Error enter_monitor(Ref object);
  Error exit_monitor(Ref object);

  // Null if the stack is empty.
  const Frame* current_frame() const { return current_; }
  // The newest frames first.
  std::vector<StackTraceElement> stack_trace(std::size_t most_frames = 1024) const;

  const StackMemory& java_memory() const { return *java_; }
  const StackMemory& native_memory() const { return native_; }

  void verify() const override;

 private:
  JvmStack(Runtime& runtime, std::unique_ptr<StackMemory> java, std::unique_ptr<StackMemory> separate_native);

  StackMemory& memory_for(const Method& method) const { return method.is_native() ? native_ : *java_; }

  Error push_frame(const Method& method, std::size_t argument_slots);
  Error call(const Method& callee);
  void pop_frame();
  void release_monitors();
  Completion run(const Frame* entry);
  Step step();
  bool unwind(const Frame* entry, const Completion& thrown);
  std::optional<Pc> find_handler(const Completion& thrown, Pc pc) const;

  void visit_roots(SlotVisitor& visitor) override;
  bool trace_dependents(Tracer& tracer) override;

  Frame* current_ = nullptr;
  Pc pc_ = kUndefinedPc;
  Thread* thread_ = nullptr;
  const std::unique_ptr<StackMemory> java_;
  const std::unique_ptr<StackMemory> separate_native_;
  StackMemory& native_;
  Runtime& runtime_;
  const Config& config_;
};

}  // namespace jmem
