// Frames that hold objects while the program goes on, and recursions to the end of the stack.

#include "model/contract/operations/frames.hpp"

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

// Deeper than any stack that is generated, and yet an end for a target that has none.
constexpr std::int64_t endless = 1 << 20;

// Garbage afterwards overwrites the places from which objects have moved.
void collect_and_overwrite(TraceBuilder& builder) {
  builder.dice.one_in(3) ? builder.emit(op::CollectFull{}) : builder.emit(op::CollectYoung{});
  builder.emit(op::Churn{Type::array_of(Kind::long_int), {30}, {builder.dice.size_up_to(256)}});
}

void mutate_a_little(TraceBuilder& builder) {
  for (std::int64_t steps = builder.dice.below(4); steps > 0; --steps) {
    mutate(builder);
  }
}

std::int64_t stack_bytes(const TraceBuilder& builder) {
  return builder.state().settings.get(Setting::stack_size).value_or(256 * kib);
}

// It takes at most about a sixth of the stack, so that a few can nest.
op::Call any_call(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t frames = 1 + (dice.one_in(16) ? dice.below(16) : dice.below(4));
  const std::int64_t values = std::min<std::int64_t>(stack_bytes(builder) / 128 / frames, dice.one_in(6) ? 300 : 12);
  return {{dice.below(builder.slots() - op::Call::held_slots + 1)},
          {frames},
          {dice.position_up_to(values)},
          {dice.size_up_to(std::min<std::int64_t>(values / 2, 64))},
          {dice.one_in(2) ? 0 : dice.between(1, 8)},
          {dice.below(1 << 20)}};
}

void nest_frames(TraceBuilder& builder, int levels, void (*innermost)(TraceBuilder&)) {
  Dice& dice = builder.dice;
  const auto body = [&] {
    mutate_a_little(builder);
    levels > 1 ? nest_frames(builder, levels - 1, innermost) : innermost(builder);
  };
  if (builder.target_has(Capability::native_frames) && dice.one_in(4)) {
    const Slot slot = builder.any_slot();
    create_marked_object(builder, slot);
    builder.emit(op::CallNative{slot, {dice.below(2)}}, body);
    return;
  }
  const op::Call call = any_call(builder);
  for (int n = 0; n < op::Call::held_slots; ++n) {
    if (dice.one_in(2)) {
      create_marked_object(builder, call.held(n));
    }
  }
  builder.emit(call, body);
}

int any_nesting(TraceBuilder& builder) { return builder.dice.one_of({1, 1, 1, 2, 3}); }

void call_and_trace(TraceBuilder& builder) {
  nest_frames(builder, any_nesting(builder), [](TraceBuilder& inner) {
    if (inner.target_has(Capability::stack_traces) && inner.dice.one_in(2)) {
      inner.emit(op::StackTrace{});
    }
  });
}

void collect_under_frames(TraceBuilder& builder) { nest_frames(builder, any_nesting(builder), collect_and_overwrite); }

// Each frame takes at least a two-thousandth of the stack, which bounds the time that overflowing it takes.
std::int64_t any_locals(TraceBuilder& builder) {
  const std::int64_t least = stack_bytes(builder) / 8 / 2048;
  return least + builder.dice.size_up_to(std::min<std::int64_t>(stack_bytes(builder) / 128, 2000));
}

op::Recurse any_recursion(TraceBuilder& builder, std::int64_t frames) {
  Dice& dice = builder.dice;
  const bool is_native = builder.target_has(Capability::native_frames) && dice.one_in(2);
  return {{frames},
          {dice.one_in(8) ? dice.below(3) : any_locals(builder)},
          {is_native ? dice.one_of({endless, endless, endless, 1 + dice.below(20)}) : 0},
          {dice.below(3)},
          {dice.below(2)},
          {dice.one_in(3) ? 0 : dice.size_up_to(300)}};
}

void recurse_a_little(TraceBuilder& builder) {
  op::Recurse recursion = any_recursion(builder, 2 + builder.dice.size_up_to(40));
  recursion.locals.value = 1 + builder.dice.size_up_to(16);
  recursion.native_trips.value = std::min<std::int64_t>(recursion.native_trips.value, 2);
  builder.emit(recursion, [&] { mutate_a_little(builder); });
}

void overflow(TraceBuilder& builder) {
  builder.emit(any_recursion(builder, endless), [&] {
    mutate_a_little(builder);
    if (builder.dice.one_in(6)) {
      collect_and_overwrite(builder);
    }
  });
}

void overflow_anywhere(TraceBuilder& builder) {
  builder.dice.one_in(4) ? nest_frames(builder, 1, overflow) : overflow(builder);
}

// Two recursions whose depths can be compared: with equal frames, with larger ones, or after native calls.
void measure_depths(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  op::Recurse recursion{{endless}, {any_locals(builder)}, {0}, {dice.below(3)}, {0}, {0}};
  builder.emit(recursion);
  if (builder.target_has(Capability::native_frames) && builder.target_has(Capability::merged_stacks) &&
      !dice.one_in(3)) {
    recursion.native_trips.value = dice.between(10, 20);
  } else if (!dice.one_in(3)) {
    recursion.locals.value = 2 * recursion.locals.value + 64;
  }
  builder.emit(recursion);
}

void start_with_small_stack(TraceBuilder& builder) {
  builder.emit(op::StartVm{{builder.dice.between(1, builder.dice.one_in(2) ? 7 : 64)}});
}

}  // namespace

std::vector<Move> frame_moves() {
  using enum Capability;
  return {
      {.name = "call and trace",
       .emit = call_and_trace,
       .per_case = 0.6,
       .needs = {frames},
       .serves = {"PC-02", "PC-03", "PC-04", "PC-05", "STK-03", "STK-07", "STK-08", "STK-09", "STK-10"}},
      {.name = "collect under frames",
       .emit = collect_under_frames,
       .per_case = 0.16,
       .needs = {frames},
       .serves = {"HEAP-03"}},
      {.name = "recurse a little",
       .emit = recurse_a_little,
       .per_case = 0.16,
       .needs = {frames},
       .serves = {"STK-02", "STK-03"}},
      {.name = "overflow",
       .emit = overflow_anywhere,
       .per_case = 0.2,
       .needs = {frames},
       .serves = {"STK-04", "STK-05", "STK-06", "NAT-01"}},
      {.name = "measure depths",
       .emit = measure_depths,
       .per_case = 0.14,
       .needs = {frames, stack_limit, fixed_stacks},
       .serves = {"STK-12", "NAT-03"}},
      {.name = "start with a small stack",
       .emit = start_with_small_stack,
       .per_case = 0.08,
       .needs = {stack_limit, hotspot_conventions},
       .serves = {"STK-13"}},
  };
}

}  // namespace jmemcheck::generators
