#include "jmem/stack/jvm_stack.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include "jmem/classes/class_loader.hpp"
#include "jmem/monitors/monitors.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/stack/host_stack.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {
namespace {

int line_at(const Method& method, Pc pc) {
  if (method.is_native()) return StackTraceElement::kNativeLine;
  const auto after = std::ranges::upper_bound(method.lines, pc, {}, &LineNumber::start_pc);
  return after == method.lines.begin() ? StackTraceElement::kUnknownLine : std::prev(after)->line;
}

// For a planted fault: a step during which another stack ran ends with that stack's pc.
template <typename TakeStep>
Step with_shared_pc(Pc& pc, TakeStep take_step) {
  static std::atomic<const Pc*> last_owner;
  static std::atomic<Pc> last_pc;
  last_owner = &pc;
  const Step step = take_step();
  if (last_owner.exchange(&pc) != &pc) pc = last_pc;
  last_pc = pc;
  return step;
}

}  // namespace

Result<std::unique_ptr<JvmStack>> JvmStack::create(Runtime& runtime, std::size_t limit_bytes) {
  const StackConfig& config = runtime.config().stacks;
  limit_bytes = limit_bytes == 0 ? config.limit_bytes
                                 : std::clamp(limit_bytes, StackConfig::kSmallestBytes, StackConfig::kLargestBytes);
  StackBudget& budget = runtime.parts().stack_budget;
  ReservationPool* const pool = runtime.config().reservation_pool;
  auto java = StackMemory::create(budget, limit_bytes, config.growable, pool);
  if (!java) return Error::kThreadStack;
  std::unique_ptr<StackMemory> native;
  if (!config.merged) {
    native = StackMemory::create(budget, config.native_limit_bytes, config.growable, pool);
    if (!native) return Error::kThreadStack;
  }
  return std::unique_ptr<JvmStack>(new JvmStack(runtime, std::move(java), std::move(native)));
}

JvmStack::JvmStack(Runtime& runtime, std::unique_ptr<StackMemory> java, std::unique_ptr<StackMemory> separate_native)
    : java_(std::move(java)),
      separate_native_(std::move(separate_native)),
      native_(separate_native_ ? *separate_native_ : *java_),
      runtime_(runtime),
      config_(runtime.config()) {
  runtime_.add_participant(*this);
}

JvmStack::~JvmStack() {
  JMEM_CHECK(current_ == nullptr, "a stack was destroyed while it ran {}", current_->method().name);
  runtime_.remove_participant(*this);
}

// Leaves the arguments to the caller.
inline Error JvmStack::push_frame(const Method& method, std::size_t argument_slots) {
  JMEM_DCHECK(argument_slots == method.argument_slots && argument_slots <= method.max_locals,
              "{} takes {} argument slots and has {} locals, but was given {}", method.name, method.argument_slots,
              method.max_locals, argument_slots);
  StackMemory& memory = memory_for(method);
  std::byte* const place = memory.top();
  if (const Error error = memory.push(Frame::size_bytes(method)); error != Error::kNone) {
    if (JMEM_PLANTED(config_, kNativeOverflowCrash) && method.is_native()) std::abort();
    return error;
  }
  if (JMEM_PLANTED(config_, kNarrowReturnAddress) && pc_ != kUndefinedPc) pc_ &= 0x7fff;
  current_ = new (place) Frame(method, current_, pc_);
  std::fill(current_->locals() + argument_slots, current_->operands(), StackSlot{});
  pc_ = method.is_native() ? kUndefinedPc : 0;
  return Error::kNone;
}

inline Error JvmStack::call(const Method& callee) {
  Frame& caller = *current_;
  const std::size_t slots = callee.argument_slots;
  JMEM_DCHECK(slots <= caller.operand_depth(), "{} has too few operands for {}", caller.method().name, callee.name);
  if (const Error error = push_frame(callee, slots); error != Error::kNone) return error;
  caller.top_ -= slots;
  for (std::size_t i = 0; i < slots; ++i) current_->locals()[i] = caller.top_[i];
  if (JMEM_PLANTED(config_, kHalfArgument) && slots > 0 && caller.top_[slots - 1].type == ValueType::kNone) {
    current_->locals()[slots - 1] = {};
  }
  return Error::kNone;
}

inline void JvmStack::pop_frame() {
  Frame& frame = *current_;
  if (frame.monitors_held_ != 0) [[unlikely]] {
    release_monitors();
  }
  pc_ = frame.return_address_;
  current_ = frame.caller_;
  memory_for(frame.method()).pop_to(reinterpret_cast<std::byte*>(&frame));
}

inline Step JvmStack::step() {
  const Method& method = current_->method();
  if (!method.is_native()) return method.body(*this, *current_);
  NativeFrame frame(*current_);
  return method.native_body(*this, frame);
}

Completion JvmStack::invoke(Thread& thread, const Method& method, std::span<const Value> arguments) {
  JMEM_DCHECK(current_ == nullptr || thread_ == &thread, "two threads use one stack");
  thread_ = &thread;
  const Frame* const entry = current_;
  if (entry != nullptr && !host_stack_has_room()) return Completion::raising(Error::kStackOverflow);

  std::size_t slots = 0;
  for (const Value& argument : arguments) slots += slots_of(argument.type);
  if (const Error error = push_frame(method, slots); error != Error::kNone) return Completion::raising(error);
  StackSlot* next = current_->locals();
  for (const Value& argument : arguments) next = Frame::write(next, argument);

  try {
    const Completion completion = run(entry);
    if (entry == nullptr && config_.stacks.growable) {
      java_->trim();
      native_.trim();
    }
    return completion;
  } catch (...) {
    while (current_ != entry) pop_frame();
    throw;
  }
}

// Until `entry` is the current frame again.
Completion JvmStack::run(const Frame* entry) {
  for (;;) {
    Step next = JMEM_PLANTED(config_, kSharedPc) ? with_shared_pc(pc_, [this] { return step(); }) : step();
    if (next.callee != nullptr) {
      const Error error = call(*next.callee);
      if (error == Error::kNone) continue;
      next.completion = Completion::raising(error);
    }
    if (!next.completion.ok()) [[unlikely]] {
      if (unwind(entry, next.completion)) continue;
      return next.completion;
    }
    pop_frame();
    if (current_ == entry) return next.completion;
    ++pc_;
    if (next.completion.value.type != ValueType::kNone) current_->push(next.completion.value);
  }
}

// Drops frames until one has a handler, and says whether one above `entry` had.
bool JvmStack::unwind(const Frame* entry, const Completion& thrown) {
  const Frame* const thrower = current_;
  for (; current_ != entry; pop_frame()) {
    const bool is_overflow = thrown.error == Error::kStackOverflow;
    if (JMEM_PLANTED(config_, kMonitorKeptOnOverflow) && is_overflow && current_->caught_ != Error::kNone)
      current_->monitors_held_ = 0;
    if (JMEM_PLANTED(config_, kOverflowSkipsHandler) && is_overflow && current_ == thrower) continue;
    if (JMEM_PLANTED(config_, kExhaustionSkipsHandlers) && thrown.error == Error::kHeapSpace) continue;
    const Pc pc = JMEM_PLANTED(config_, kHandlerByReturnAddress) && current_ != thrower ? pc_ + 1 : pc_;
    if (const std::optional<Pc> handler = find_handler(thrown, pc)) {
      if (!JMEM_PLANTED(config_, kOperandsKeptInHandler) || current_->operand_depth() != 1)
        current_->top_ = current_->operands();
      current_->push(thrown.value);
      current_->caught_ = thrown.error;
      pc_ = *handler;
      return true;
    }
  }
  return false;
}

std::optional<Pc> JvmStack::find_handler(const Completion& thrown, Pc pc) const {
  const auto catches = [&](const Class& type) {
    return thrown.error == Error::kThrown ? thread_->is_instance_of(thrown.value.as_ref(), type)
                                          : describe(thrown.error).throwable == type.name();
  };
  for (const ExceptionHandler& row : current_->method().handlers) {
    const bool is_before_end = pc < row.end_pc || (JMEM_PLANTED(config_, kInclusiveHandlerEnd) && pc == row.end_pc &&
                                                   thrown.error == Error::kThrown);
    if (row.start_pc <= pc && is_before_end && (row.catch_type == nullptr || catches(*row.catch_type))) {
      return row.handler_pc;
    }
  }
  return std::nullopt;
}

const Class& JvmStack::current_class() const {
  const bool is_stale = JMEM_PLANTED(config_, kStaleDynamicLink) && current_->caught_ != Error::kNone &&
                        current_->caller_ != nullptr && current_->caller_->method().owner != nullptr;
  const Method& method = (is_stale ? current_->caller_ : current_)->method();
  JMEM_DCHECK(method.owner != nullptr, "{} belongs to no class", method.name);
  return *method.owner;
}

Error JvmStack::enter_monitor(Ref object) {
  if (object == kNull) return Error::kNullPointer;
  Frame& frame = *current_;
  JMEM_CHECK(frame.monitors_held_ < frame.method().max_monitors, "{} entered more than its {} monitors",
             frame.method().name, frame.method().max_monitors);
  // The slot is filled first, because waiting for the monitor may collect.
  frame.monitors()[frame.monitors_held_++] = {object, ValueType::kReference};
  return monitor_enter(*thread_, object);
}

Error JvmStack::exit_monitor(Ref object) {
  if (object == kNull) return Error::kNullPointer;
  const std::span held(current_->monitors(), current_->monitors_held_);
  const auto entry = std::ranges::find(held, object, &StackSlot::bits);
  if (entry == held.end()) return Error::kIllegalMonitorState;
  *entry = held.back();
  held.back() = {};
  --current_->monitors_held_;
  return monitor_exit(*thread_, object);
}

void JvmStack::release_monitors() {
  for (std::size_t i = current_->monitors_held_; i-- > 0;) {
    const Error error = monitor_exit(*thread_, current_->monitors()[i].bits);
    JMEM_CHECK(error == Error::kNone, "a monitor of {} was left behind its back", current_->method().name);
  }
}

std::vector<StackTraceElement> JvmStack::stack_trace(std::size_t most_frames) const {
  std::vector<StackTraceElement> trace;
  Pc pc = pc_;
  for (const Frame* frame = current_; frame != nullptr && trace.size() < most_frames; frame = frame->caller_) {
    trace.push_back(
        {frame->method_, pc,
         line_at(frame->method(), JMEM_PLANTED(config_, kLineOfReturnAddress) && frame != current_ ? pc + 1 : pc)});
    pc = frame->return_address_;
  }
  return trace;
}

void JvmStack::visit_roots(SlotVisitor& visitor) {
  for (const Frame* frame = current_; frame != nullptr; frame = frame->caller_) {
    const bool skips_operands = (JMEM_PLANTED(config_, kLocalHandlesNotRoots) && frame->method().is_native()) ||
                                (JMEM_PLANTED(config_, kOperandsNotRoots) && !frame->method().is_native());
    for (StackSlot& slot : std::span(frame->locals(), skips_operands ? frame->operands() : frame->top_)) {
      if (slot.type == ValueType::kReference) visitor.visit(slot.bits);
    }
  }
}

// Only a full collection unloads classes.
bool JvmStack::trace_dependents(Tracer& tracer) {
  bool reached_more = false;
  for (const Frame* frame = current_; frame != nullptr && tracer.kind() == CollectionKind::kFull;
       frame = frame->caller_) {
    const Class* const owner = frame->method().owner;
    if (owner != nullptr && !tracer.is_reached(owner->loader().object())) {
      tracer.keep_alive(owner->loader().object());
      reached_more = true;
    }
  }
  return reached_more;
}

void JvmStack::verify() const {
  java_->verify();
  native_.verify();
  // Counted down to 0 as the walk passes the frames in each memory.
  std::size_t java_bytes = java_->used_bytes();
  std::size_t native_bytes = separate_native_ ? native_.used_bytes() : 0;
  Pc pc = pc_;
  for (const Frame* frame = current_; frame != nullptr; frame = frame->caller_) {
    const Method& method = frame->method();
    const StackMemory& memory = memory_for(method);
    std::size_t& below_bytes = &memory == java_.get() ? java_bytes : native_bytes;
    below_bytes -= Frame::size_bytes(method);
    JMEM_CHECK(reinterpret_cast<const std::byte*>(frame) == memory.top() - memory.used_bytes() + below_bytes,
               "the frame of {} is not at byte {} of its stack", method.name, below_bytes);
    JMEM_CHECK(frame->operand_depth() <= method.max_stack && frame->monitors_held() <= method.max_monitors,
               "{} has {} operands and {} monitors, with room for {} and {}", method.name, frame->operand_depth(),
               frame->monitors_held(), method.max_stack, method.max_monitors);
    JMEM_CHECK((pc == kUndefinedPc) == method.is_native(), "the pc in {} is {}", method.name, pc);
    pc = frame->return_address_;
  }
  JMEM_CHECK(java_bytes == 0 && native_bytes == 0 && pc == kUndefinedPc,
             "below the oldest frame lie {} and {} bytes, and the pc is {}", java_bytes, native_bytes, pc);
}

}  // namespace jmem
