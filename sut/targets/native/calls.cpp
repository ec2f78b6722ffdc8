// The plans of model/contract/frame_plan.hpp as methods. With `base` the plan's padding plus 1, their pcs are
//
//   0  entry     base + n  site n     base + 7  after the subroutine     base + 8 + n  handler n

#include <ranges>

#include "jmem/classes/pool_builder.hpp"
#include "jmem/classes/runtime_pool.hpp"
#include "model/contract/frame_plan.hpp"
#include "sut/targets/native/frames.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Completion;
using jmem::Error;
using jmem::Value;
using jmem::ValueType;

constexpr int after_subroutine = FramePlan::sites + 1;
constexpr int first_handler = after_subroutine + 1;
constexpr std::size_t constant_index = 1;

// Defined on first use.
class CallClasses : public in_process::MachineArea {
 public:
  Error define(jmem::Thread& thread, std::span<const FramePlan> plans) {
    while (thrown.size() < thrown_count) {
      const bool is_derived = thrown.size() == static_cast<std::size_t>(Thrown::derived);
      const auto type = jmem::define_class(thread, {"Thrown", is_derived ? thrown.front() : nullptr});
      if (!type.ok()) {
        return type.error();
      }
      thrown.push_back(type.value());
    }
    // A plan's constant depends only on its place in the chain.
    while (owners.size() < plans.size()) {
      jmem::ConstantPoolBuilder pool;
      pool.number(jmem::ClassFile::Tag::int_value, plans[owners.size()].constant);
      const auto type = jmem::define_class(thread, {.name = "Frame", .constants = pool.constants()});
      if (!type.ok()) {
        return type.error();
      }
      owners.push_back(type.value());
    }
    return Error::kNone;
  }

  std::vector<const jmem::Class*> thrown;
  std::vector<const jmem::Class*> owners;
};

class Chain {
 public:
  Chain(const op::Call& op, Body body, NativeMachine& machine)
      : op_(op), body_(body), machine_(machine), classes_(machine.area<CallClasses>()), plans_(plan_call(op)) {}

  Error run() {
    if (const Error error = prepare(); error != Error::kNone) {
      return error;
    }
    const Value context = Value::of(jmem::kNull);
    const Completion end = invoke(machine_, methods_.front(), {&context, 1});
    if (!end.ok() && end.error != Error::kThrown) {
      return end.error;
    }
    machine_.out.value(end.ok() ? 0 : 1 + kind_of(end.value));
    return Error::kNone;
  }

 private:
  Error prepare() {
    jmem::Thread& thread = machine_.memory.thread();
    if (const Error error = classes_.define(thread, plans_); error != Error::kNone) {
      return error;
    }
    for (int kind = 0; kind < thrown_count && op_.handlers.value > 0; ++kind) {
      const auto created = thread.new_instance(*classes_.thrown[kind]);
      if (!created.ok()) {
        return created.error();
      }
      throwables_[kind] = created.value();
    }
    methods_.reserve(plans_.size());
    for (std::size_t number = 0; number < plans_.size(); ++number) {
      methods_.push_back(compile(number));
    }
    return Error::kNone;
  }

  static jmem::Pc pc_of(const FramePlan& plan, int offset) { return static_cast<jmem::Pc>(plan.padding + 1 + offset); }

  const FramePlan* callee_of(std::size_t number) const {
    return number + 1 < plans_.size() ? &plans_[number + 1] : nullptr;
  }

  jmem::Method compile(std::size_t number) {
    const FramePlan& plan = plans_[number];
    const FramePlan* callee = callee_of(number);
    const int passed_slots = callee != nullptr ? callee->first_local() + callee->argument_slots() : 0;
    const jmem::Pc call = pc_of(plan, plan.call_site);
    const auto line = static_cast<std::uint16_t>(plan.line);
    jmem::Method method{
        .name = "planned",
        .owner = classes_.owners[number],
        .argument_slots = static_cast<std::uint16_t>(plan.first_local() + plan.argument_slots()),
        .max_locals = static_cast<std::uint16_t>(plan.max_locals),
        .max_stack = static_cast<std::uint16_t>(plan.operand_slots() + std::max(passed_slots, 2)),
        .body = [this, number](jmem::JvmStack& stack, jmem::Frame& frame) { return step(number, stack, frame); },
        .lines = {{0, static_cast<std::uint16_t>(line - 1)},
                  {call, line},
                  {static_cast<jmem::Pc>(call + 1), static_cast<std::uint16_t>(line + 1)}}};
    for (const PlannedHandler& handler : plan.handlers) {
      method.handlers.push_back({pc_of(plan, handler.from), pc_of(plan, handler.to),
                                 pc_of(plan, first_handler + static_cast<int>(method.handlers.size())),
                                 handler.catches ? classes_.thrown[static_cast<int>(*handler.catches)] : nullptr});
    }
    return method;
  }

  jmem::Step step(std::size_t number, jmem::JvmStack& stack, jmem::Frame& frame) {
    const FramePlan& plan = plans_[number];
    if (stack.pc() == 0) {
      enter(number, frame);
      stack.jump(pc_of(plan, plan.call_site));
      if (callee_of(number) != nullptr) {
        return jmem::Step::calling(methods_[number + 1]);
      }
      run_body();
      stack.jump(stack.pc() + 1);
    }
    if (stack.pc() == pc_of(plan, plan.call_site + 1)) {
      return resume(number, stack, frame);
    }
    const auto handler = static_cast<std::size_t>(stack.pc() - pc_of(plan, first_handler));
    if (handler < plan.handlers.size()) {
      return handle(plan, handler, stack, frame);
    }
    // No instruction of the method leads here.
    machine_.out.value(-Word{stack.pc()});
    return end(plan, std::nullopt);
  }

  void enter(std::size_t number, jmem::Frame& frame) {
    const FramePlan& plan = plans_[number];
    if (plan.return_address_local) {
      frame.set_local(*plan.return_address_local, Value::return_address(pc_of(plan, after_subroutine)));
    }
    for (const PlannedValue& local : std::span(plan.locals).subspan(plan.arguments)) {
      frame.set_local(local.index, value_of(local));
    }
    for (const PlannedValue& operand : plan.operands) {
      frame.push(value_of(operand));
    }
    if (const FramePlan* callee = callee_of(number)) {
      for (int unobserved = 0; unobserved < callee->first_local(); ++unobserved) {
        frame.push(Value::of(jmem::kNull));
      }
      for (const PlannedValue& argument : std::span(callee->locals).first(callee->arguments)) {
        frame.push(value_of(argument));
      }
    }
  }

  void run_body() {
    for (int n = 0; n < op::Call::held_slots; ++n) {
      machine_[op_.held(n)] = jmem::kNull;
    }
    finish(machine_);
    machine_.run(body_);
  }

  Completion resume(std::size_t number, jmem::JvmStack& stack, jmem::Frame& frame) {
    const FramePlan& plan = plans_[number];
    machine_.out.value(0);
    if (const FramePlan* callee = callee_of(number); callee != nullptr && callee->result) {
      observe(*callee->result, frame.pop());
    }
    for (const PlannedValue& operand : plan.operands | std::views::reverse) {
      observe(operand, frame.pop());
    }
    observe_locals_and_constant(plan, stack, frame);
    if (plan.return_address_local) {
      stack.jump(frame.local(*plan.return_address_local).as_return_address());
      machine_.out.value(stack.pc() == pc_of(plan, after_subroutine) ? FramePlan::return_marker : -Word{stack.pc()});
    }
    stack.jump(pc_of(plan, plan.throw_site));
    return end(plan, plan.throws);
  }

  Completion handle(const FramePlan& plan, std::size_t handler, jmem::JvmStack& stack, jmem::Frame& frame) {
    if (frame.caught() != Error::kThrown) {
      return Completion::raising(frame.caught());
    }
    machine_.out.value(plan.handlers[handler].mark);
    const Word kind = kind_of(frame.pop());
    machine_.out.value(kind + thrown_count * frame.operand_depth());
    observe_locals_and_constant(plan, stack, frame);
    return end(plan, plan.handlers[handler].throws);
  }

  Completion end(const FramePlan& plan, std::optional<Thrown> thrown) const {
    return thrown ? Completion::throwing(throwables_[static_cast<int>(*thrown)])
                  : Completion::returning(plan.result ? value_of(*plan.result) : Value{});
  }

  Word kind_of(Value thrown) const { return std::ranges::find(throwables_, thrown.as_ref()) - throwables_.begin(); }

  Value value_of(const PlannedValue& planned) const {
    switch (planned.kind) {
      case Kind::integer:
        return Value::of(static_cast<std::int32_t>(planned.bits));
      case Kind::long_int:
        return {planned.bits, ValueType::kLong};
      case Kind::single:
        return {planned.bits, ValueType::kFloat};
      case Kind::double_:
        return {planned.bits, ValueType::kDouble};
      default:
        return Value::of(machine_[planned.slot]);
    }
  }

  void observe(const PlannedValue& planned, Value value) {
    if (planned.kind == Kind::reference) {
      hand_back(machine_, planned.slot, value.as_ref());
    } else {
      machine_.out.value(planned.kind == Kind::integer ? static_cast<Word>(value.as_int()) : value.bits);
    }
  }

  void observe_locals_and_constant(const FramePlan& plan, const jmem::JvmStack& stack, const jmem::Frame& frame) {
    for (const PlannedValue& local : plan.locals) {
      observe(local, frame.local(local.index));
    }
    machine_.out.value(jmem::RuntimePool(stack.current_class()).number_bits(constant_index));
  }

  const op::Call& op_;
  Body body_;
  NativeMachine& machine_;
  CallClasses& classes_;
  const std::vector<FramePlan> plans_;
  std::vector<jmem::Method> methods_;
  std::array<jmem::Local, thrown_count> throwables_{jmem::Local(machine_.memory.thread()),
                                                    jmem::Local(machine_.memory.thread()),
                                                    jmem::Local(machine_.memory.thread())};
};

}  // namespace

void execute(const op::Call& op, Body body, NativeMachine& machine) { finish(machine, Chain(op, body, machine).run()); }

}  // namespace jmemcheck::native
