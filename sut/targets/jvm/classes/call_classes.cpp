// The plans of model/contract/frame_plan.hpp as bytecode, one class for each frame.

#include <algorithm>
#include <ranges>

#include "model/contract/frame_plan.hpp"
#include "sut/targets/jvm/classes/generated_code.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

constexpr std::string_view probe_class = "probe/Frames";
// probe/StackLines.java knows the frames by it.
constexpr std::string_view method_name = "plannedFrame";
constexpr std::array<std::string_view, thrown_count> thrown_classes{"probe/Frames$Base", "probe/Frames$Derived",
                                                                    "probe/Frames$Unrelated"};
// What observing a value takes, with the value itself.
constexpr int observing_slots = 3;

// The instructions of one family, such as the loads, lie in the order int, long, float, double, reference.
Opcode for_kind(Opcode of_int, Kind kind) {
  return static_cast<Opcode>(static_cast<int>(of_int) + static_cast<int>(kind) - static_cast<int>(Kind::integer));
}

std::string method_descriptor(const FramePlan& plan) {
  std::string descriptor = "(Lprobe/Frames;";
  for (const PlannedValue& argument : std::span(plan.locals).first(plan.arguments)) {
    descriptor += jmemcheck::descriptor_of(argument.kind);
  }
  return descriptor.append(")").append(plan.result ? jmemcheck::descriptor_of(plan.result->kind) : "V");
}

class FrameWriter {
 public:
  // The newest frame has no callee.
  FrameWriter(ClassWriter& writer, const FramePlan& plan, const FramePlan* callee, std::string callee_class)
      : writer_(writer),
        plan_(plan),
        callee_(callee),
        callee_class_(std::move(callee_class)),
        constant_(writer.pool().integer(plan.constant)),
        code_(writer.new_code(max_stack(), plan.max_locals)) {
    std::ranges::generate(sites_, [&] { return code_.new_label(); });
  }

  void write() {
    pad();
    for (const PlannedValue& local : std::span(plan_.locals).subspan(plan_.arguments)) {
      push(local);
      code_.local(for_kind(istore, local.kind), local.index);
    }
    plan_.return_address_local ? call_in_subroutine(*plan_.return_address_local) : call();
    throw_or_return();
    for (const PlannedHandler& handler : plan_.handlers) {
      write_handler(handler);
    }
    writer_.add_method(plan_.has_receiver ? 0 : access::static_, method_name, method_descriptor(plan_), code_);
  }

 private:
  int max_stack() const {
    const int passed = callee_ != nullptr ? callee_->first_local() + callee_->argument_slots() : 0;
    const int result = callee_ != nullptr && callee_->result ? callee_->result->slots() : 0;
    // Taking the last reference for an argument needs one slot more than it leaves.
    return plan_.operand_slots() + std::max(passed + 1, result + observing_slots);
  }

  Assembler& load_context() { return code_.local(aload, plan_.first_local() - 1); }

  void pad() {
    code_.line(1);
    if (plan_.padding > 0) {
      const Label start = code_.new_label();
      code_.jump(goto_w, start);
      for (int i = 0; i < plan_.padding; ++i) {
        code_.emit(nop);
      }
      code_.bind(start);
    }
  }

  void push(const PlannedValue& value) {
    ConstantPool& pool = writer_.pool();
    switch (value.kind) {
      case Kind::integer:
        code_.push_int(static_cast<std::int32_t>(value.bits));
        break;
      case Kind::long_int:
        code_.push_long(static_cast<std::int64_t>(value.bits));
        break;
      case Kind::single:
        code_.push_constant(pool.float_bits(static_cast<std::uint32_t>(value.bits)));
        break;
      case Kind::double_:
        code_.emit(ldc2_w, pool.double_bits(value.bits), 2);
        break;
      default:
        load_context().push_int(static_cast<int>(value.slot.index));
        code_.invoke(invokestatic, {probe_class, "take", "(Lprobe/Frames;I)Ljava/lang/Object;"});
    }
  }

  // Takes the value off the operand stack.
  void observe(const PlannedValue& value) {
    if (value.kind == Kind::reference) {
      load_context().push_int(static_cast<int>(value.slot.index));
      code_.invoke(invokestatic, {probe_class, "observe", "(Ljava/lang/Object;Lprobe/Frames;I)V"});
    } else {
      convert_to_word(code_, value.kind);
      load_context().invoke(invokestatic, {probe_class, "observe", "(JLprobe/Frames;)V"});
    }
  }

  void observe_number(int number) {
    code_.push_int(number);
    observe({Kind::integer});
  }

  void observe_locals_and_constant() {
    for (const PlannedValue& local : plan_.locals) {
      code_.local(for_kind(iload, local.kind), local.index);
      observe(local);
    }
    code_.push_constant(constant_);
    observe({Kind::integer});
  }

  void call() {
    std::ranges::for_each(plan_.operands, [&](const PlannedValue& operand) { push(operand); });
    code_.line(plan_.line - 1);
    if (callee_ != nullptr && callee_->has_receiver) {
      code_.field(getstatic, {callee_class_, "receiver", "L" + callee_class_ + ";"});
    }
    load_context();
    for (std::size_t i = 0; callee_ != nullptr && i < callee_->arguments; ++i) {
      push(callee_->locals[i]);
    }
    for (int site = 0; site < FramePlan::first_throw_site; ++site) {
      code_.bind(sites_[site]);
      site == plan_.call_site ? invoke_callee() : static_cast<void>(code_.emit(nop));
    }
    observe_number(0);
    if (callee_ != nullptr && callee_->result) {
      observe(*callee_->result);
    }
    std::ranges::for_each(plan_.operands | std::views::reverse, [&](const PlannedValue& operand) { observe(operand); });
    observe_locals_and_constant();
  }

  void invoke_callee() {
    code_.line(plan_.line);
    if (callee_ == nullptr) {
      code_.invoke(invokestatic, {probe_class, "runBody", "(Lprobe/Frames;)V"});
    } else {
      code_.invoke(callee_->has_receiver ? invokevirtual : invokestatic,
                   {callee_class_, method_name, method_descriptor(*callee_)});
    }
    code_.line(plan_.line + 1);
  }

  void call_in_subroutine(int local) {
    const Label subroutine = code_.new_label();
    const Label after = code_.new_label();
    code_.jump(jsr, subroutine);
    observe_number(FramePlan::return_marker);
    code_.jump(goto_, after).bind(subroutine).local(astore, local);
    call();
    code_.local(ret, local).bind(after);
  }

  // Leaves the throwable on the operand stack, or goes to `otherwise`, which never happens.
  void prepare_throw(Thrown thrown, Label otherwise) {
    code_.field(getstatic, {probe_class, "throwing", "Z"}).jump(ifeq, otherwise).push_int(static_cast<int>(thrown));
    code_.invoke(invokestatic, {probe_class, "thrown", "(I)Ljava/lang/Throwable;"});
  }

  void throw_or_return() {
    const Label end = sites_.back();
    if (plan_.throws) {
      prepare_throw(*plan_.throws, end);
    }
    for (int site = FramePlan::first_throw_site; site < FramePlan::sites; ++site) {
      code_.bind(sites_[site]).emit(plan_.throws && site == plan_.throw_site ? athrow : nop);
    }
    code_.bind(end);
    return_result();
  }

  void return_result() {
    if (plan_.result) {
      push(*plan_.result);
    }
    code_.emit(plan_.result ? for_kind(ireturn, plan_.result->kind) : return_);
  }

  void write_handler(const PlannedHandler& handler) {
    const Label start = code_.new_label();
    const Label returning = code_.new_label();
    code_.handle(sites_[handler.from], sites_[handler.to], start,
                 handler.catches ? std::optional(thrown_classes[static_cast<int>(*handler.catches)]) : std::nullopt);
    code_.bind(start);
    load_context().push_int(handler.mark);
    code_.invoke(invokestatic, {probe_class, "caught", "(Ljava/lang/Throwable;Lprobe/Frames;I)V"});
    observe_locals_and_constant();
    if (handler.throws) {
      prepare_throw(*handler.throws, returning);
      code_.emit(athrow);
    }
    code_.bind(returning);
    return_result();
  }

  ClassWriter& writer_;
  const FramePlan& plan_;
  const FramePlan* callee_;
  std::string callee_class_;
  ConstantPool::Index constant_;
  Assembler code_;
  // The last is the end of the last site.
  std::array<Label, FramePlan::sites + 1> sites_{};
};

}  // namespace

void write_classes(const op::Call& call, GeneratedClasses& classes) {
  const std::vector<FramePlan> plans = plan_call(call);
  for (const FramePlan& plan : plans) {
    const bool is_oldest = &plan == &plans.front();
    ClassWriter writer(classes.next_name(), is_oldest ? "probe/Frames$Chain" : "java/lang/Object");
    FrameWriter(writer, plan, &plan == &plans.back() ? nullptr : &plan + 1, classes.next_name(1)).write();
    writer.add_default_constructor();
    if (is_oldest) {
      Assembler code = writer.new_code(1, 2);
      code.emit(aload_1).invoke(invokestatic, {writer.name(), method_name, method_descriptor(plan)}).emit(return_);
      writer.add_method(access::public_, "run", "(Lprobe/Frames;)V", code);
      classes.add_entry(writer);
      continue;
    }
    if (plan.has_receiver) {
      const std::string type = "L" + writer.name() + ";";
      writer.add_field(access::static_, "receiver", type);
      writer.add_self_registration({writer.name(), "receiver", type});
    }
    classes.add(writer);
  }
}

}  // namespace jmemcheck::jvm
