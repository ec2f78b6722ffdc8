// The stack's memory and a frame's slots, each against a plain model under random commands.
#include "stack_vm.hpp"

// RapidCheck's adapter needs GoogleTest's header first.
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <map>
#include <numeric>

namespace jmem {
namespace {

struct MemoryModel {
  std::size_t used_bytes() const { return std::accumulate(frames.begin(), frames.end(), std::size_t{0}); }

  std::size_t limit_bytes;
  std::size_t budget_bytes;
  std::vector<std::size_t> frames;
};
using MemoryCommand = rc::state::Command<MemoryModel, StackMemory>;

struct PushFrame : MemoryCommand {
  Error expected(const MemoryModel& model) const {
    const std::size_t wanted_bytes = model.used_bytes() + size_bytes;
    return wanted_bytes > model.limit_bytes    ? Error::kStackOverflow
           : wanted_bytes > model.budget_bytes ? Error::kStackGrowth
                                               : Error::kNone;
  }
  void apply(MemoryModel& model) const override {
    if (expected(model) == Error::kNone) model.frames.push_back(size_bytes);
  }
  void run(const MemoryModel& model, StackMemory& memory) const override {
    RC_ASSERT(memory.push(size_bytes) == expected(model));
    RC_ASSERT(memory.used_bytes() == nextState(model).used_bytes());
    memory.verify();
  }

  std::size_t size_bytes = 8 * *rc::gen::inRange<std::size_t>(1, 6000);
};

struct PopFrame : MemoryCommand {
  void checkPreconditions(const MemoryModel& model) const override { RC_PRE(!model.frames.empty()); }
  void apply(MemoryModel& model) const override { model.frames.pop_back(); }
  void run(const MemoryModel& model, StackMemory& memory) const override {
    memory.pop_to(memory.top() - model.frames.back());
    memory.trim();
    RC_ASSERT(memory.charged_bytes() <= memory.used_bytes() + StackMemory::kGrowthBytes);
    memory.verify();
  }
};

RC_GTEST_PROP(StackMemory, GrowsAsFarAsItsLimitAndItsBudgetAllow, ()) {
  const MemoryModel model{*rc::gen::inRange<std::size_t>(16 * kKiB, 200 * kKiB),
                          StackMemory::kGrowthBytes * *rc::gen::inRange<std::size_t>(1, 100)};
  StackBudget budget(model.budget_bytes);
  auto memory = StackMemory::create(budget, model.limit_bytes, true, nullptr);
  rc::state::check(model, *memory, rc::state::gen::execOneOfWithArgs<PushFrame, PushFrame, PopFrame>());
  memory.reset();
  RC_ASSERT(budget.used_bytes() == 0U);
}

struct FrameModel {
  static constexpr std::uint16_t kLocals = 6;
  static constexpr std::uint16_t kMaxStack = 200;

  std::map<std::size_t, Value> locals;
  std::vector<Value> operands;
};
using FrameCommand = rc::state::Command<FrameModel, Frame>;

Value any_value() {
  const auto type = static_cast<ValueType>(*rc::gen::resize(100, rc::gen::inRange(1, 7)));
  const auto bits = *rc::gen::arbitrary<std::uint64_t>();
  return {slots_of(type) == 2 ? bits : bits & 0xffffffff, type};
}

struct StoreLocal : FrameCommand {
  void apply(FrameModel& model) const override {
    std::erase_if(model.locals, [&](const auto& held) {
      return held.first < index + slots_of(value.type) && index < held.first + slots_of(held.second.type);
    });
    model.locals[index] = value;
  }
  void run(const FrameModel& model, Frame& frame) const override {
    frame.set_local(index, value);
    const FrameModel next = nextState(model);
    for (std::size_t i = 0; i < FrameModel::kLocals; ++i) {
      const bool is_set = next.locals.contains(i);
      RC_ASSERT(is_set == (frame.local(i).type != ValueType::kNone));
      if (is_set) RC_ASSERT(frame.local(i) == next.locals.at(i));
    }
  }

  Value value = any_value();
  std::size_t index = *rc::gen::inRange<std::size_t>(0, FrameModel::kLocals + 1 - slots_of(value.type));
};

struct PushOperand : FrameCommand {
  void checkPreconditions(const FrameModel& model) const override {
    RC_PRE(model.operands.size() < FrameModel::kMaxStack / 2U);
  }
  void apply(FrameModel& model) const override { model.operands.push_back(value); }
  void run(const FrameModel& /*model*/, Frame& frame) const override { frame.push(value); }

  Value value = any_value();
};

struct PopOperand : FrameCommand {
  void checkPreconditions(const FrameModel& model) const override { RC_PRE(!model.operands.empty()); }
  void apply(FrameModel& model) const override { model.operands.pop_back(); }
  void run(const FrameModel& model, Frame& frame) const override { RC_ASSERT(frame.pop() == model.operands.back()); }
};

RC_GTEST_PROP(Frame, HoldsValuesOfOneAndTwoSlotsAtAnyIndex, ()) {
  StackVm vm;
  Method method{.name = "method", .max_locals = FrameModel::kLocals, .max_stack = FrameModel::kMaxStack};
  method.body = [](JvmStack&, Frame& frame) {
    rc::state::check(FrameModel{}, frame, rc::state::gen::execOneOfWithArgs<StoreLocal, PushOperand, PopOperand>());
    return Completion::returning();
  };
  RC_ASSERT(vm.invoke(method).ok());
}

}  // namespace
}  // namespace jmem
