#include "model/contract/frame_plan.hpp"

#include <algorithm>
#include <span>

namespace jmemcheck {
namespace {

// A stream of choices that depends only on the seed, the frame and the part of the method.
class Choices {
 public:
  enum Part { shape, locals, operands, handlers };

  Choices(const op::Call& call, int frame, Part part) : state_(call.seed.value << 8 | frame << 2 | part) {}

  // Knuth's MMIX generator, whose weak low bits are covered by the high ones.
  Word bits() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    const Word folded = (state_ ^ state_ >> 29) * 0xbf58476d1ce4e5b9;
    return folded ^ folded >> 32;
  }
  int below(int bound) { return static_cast<int>(bits() % bound); }
  bool one_in(int n) { return below(n) == 0; }

  std::optional<Thrown> thrown_one_in(int n) {
    const auto kind = static_cast<Thrown>(below(thrown_count));
    return one_in(n) ? std::optional(kind) : std::nullopt;
  }

  PlannedValue primitive() {
    constexpr Kind kinds[] = {Kind::integer, Kind::long_int, Kind::single, Kind::double_};
    const Kind kind = kinds[below(4)];
    return {kind, canonical_value(kind, bits())};
  }

  PlannedValue value(const op::Call& call) {
    return one_in(3) ? PlannedValue{.kind = Kind::reference, .slot = call.held(below(op::Call::held_slots))}
                     : primitive();
  }

 private:
  Word state_;
};

int slots_of(std::span<const PlannedValue> values) {
  int slots = 0;
  for (const PlannedValue& value : values) {
    slots += value.slots();
  }
  return slots;
}

void plan_shape(const op::Call& call, int frame, FramePlan& plan) {
  // Their slots stay below the 255 that a descriptor may have.
  constexpr int most_arguments = 120;
  Choices choose(call, frame, Choices::shape);
  if (frame > 0) {
    plan.has_receiver = choose.one_in(2);
    plan.arguments = std::min<std::size_t>(call.locals.value, choose.below(choose.one_in(4) ? most_arguments : 8));
    if (const PlannedValue result = choose.primitive(); !choose.one_in(5)) {
      plan.result = result;
    }
  }
  // Past 8 bits of pc, or now and then past 15. A method has at most 64 KiB, and each local takes up to 12 bytes to
  // set, to observe after the call, and to observe in each handler.
  const bool has_room = call.locals.value * (call.handlers.value + 2) <= 2000;
  plan.padding = choose.one_in(4) ? choose.below(1000) + (choose.one_in(12) && has_room ? 1 << 15 : 0) : 0;
  plan.call_site = choose.below(FramePlan::first_throw_site);
  plan.throw_site = FramePlan::first_throw_site + choose.below(FramePlan::sites - FramePlan::first_throw_site);
  plan.line = 2 + choose.below(60'000);
  plan.constant = 0x10000 * (frame + 1);
  if (call.handlers.value > 0) {
    plan.throws = choose.thrown_one_in(frame + 1 == call.frames.value ? 1 : 3);
  }
}

void plan_handlers(const op::Call& call, int frame, FramePlan& plan) {
  Choices choose(call, frame, Choices::handlers);
  plan.handlers.resize(choose.one_in(4) ? 0 : call.handlers.value);
  int mark = 100 * (frame + 1);
  for (PlannedHandler& handler : plan.handlers) {
    handler.mark = mark++;
    handler.from = choose.below(FramePlan::sites);
    handler.to = handler.from + 1 + choose.below(FramePlan::sites - handler.from);
    handler.catches = choose.one_in(4) ? std::nullopt : choose.thrown_one_in(1);
    handler.throws = choose.thrown_one_in(2);
  }
}

void plan_locals(const op::Call& call, int frame, FramePlan& plan) {
  Choices choose(call, frame, Choices::locals);
  plan.max_locals = plan.first_local();
  plan.locals.reserve(call.locals.value);
  while (std::ssize(plan.locals) < call.locals.value) {
    const bool is_free = plan.locals.size() >= plan.arguments && plan.handlers.empty() && !plan.return_address_local;
    if (choose.one_in(8) && is_free) {
      plan.return_address_local = plan.max_locals++;
    }
    PlannedValue& local = plan.locals.emplace_back(choose.value(call));
    local.index = plan.max_locals;
    plan.max_locals += local.slots();
  }
}

}  // namespace

int FramePlan::operand_slots() const { return slots_of(operands); }

int FramePlan::argument_slots() const { return slots_of(std::span(locals).first(arguments)); }

std::vector<FramePlan> plan_call(const op::Call& call) {
  std::vector<FramePlan> plans(call.frames.value);
  for (int frame = 0; frame < call.frames.value; ++frame) {
    FramePlan& plan = plans[frame];
    plan_shape(call, frame, plan);
    plan_handlers(call, frame, plan);
    plan_locals(call, frame, plan);
    Choices choose(call, frame, Choices::operands);
    plan.operands.resize(call.operands.value);
    std::ranges::generate(plan.operands, [&] { return choose.value(call); });
  }
  return plans;
}

}  // namespace jmemcheck
