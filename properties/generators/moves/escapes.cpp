// Allocations that a compiler may remove, cold and hot, at their edges.

#include "model/contract/operations/escapes.hpp"

#include "model/contract/operations/heap.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

std::int64_t hot_rounds(const TraceBuilder& builder) { return builder.state().traits.hot_rounds; }

// A target that is hot at once has no just-in-time compiler, and is one whose heap fills quickly.
bool warms_at_once(const TraceBuilder& builder) { return hot_rounds(builder) < 100; }

op::Escape any_escape(TraceBuilder& builder, std::int64_t rounds) {
  Dice& dice = builder.dice;
  return {builder.any_slot(),
          dice.one_in(3) ? builder.any_array_type() : builder.any_class(),
          {dice.size_up_to(64)},
          {dice.below(2)},
          {rounds},
          {dice.between(1, int_max)}};
}

void meet_an_edge_when_hot(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto body = [&] { dice.one_in(4) ? builder.emit(op::CollectYoung{}) : mutate(builder); };
  if (dice.one_in(3)) {
    const std::int64_t length = dice.one_in(3) ? dice.size_up_to(1000) : -1 - dice.size_up_to(int_max);
    builder.emit(op::DiscardArray{builder.any_array_type(), {length}, {hot_rounds(builder)}}, body);
  } else {
    builder.emit(any_escape(builder, hot_rounds(builder)), body);
  }
}

void ask_for_too_much(TraceBuilder& builder) {
  const Type type = Type::array_of(builder.dice.one_of({Kind::integer, Kind::long_int, Kind::double_}));
  const std::int64_t length = builder.dice.one_in(2) ? int_max : builder.state().heap_ceiling_bytes();
  builder.emit(op::DiscardArray{type, {length}, {builder.dice.below(3)}});
}

// HotSpot skips the handlers here once the method is compiled. That search is left to the stress scenarios, as are the
// minutes that some collectors take to give up on the smallest objects.
void escape_into_a_full_heap(TraceBuilder& builder) {
  if (!warms_at_once(builder)) {
    return;
  }
  builder.emit(any_escape(builder, builder.dice.below(2) * hot_rounds(builder)), [&] {
    for (const std::int64_t chunk_bytes : {builder.heap_bytes() / 64, std::int64_t{0}}) {
      builder.emit_without_effect(
          op::FillHeap{{chunk_bytes}, {builder.heap_bytes() / std::max<std::int64_t>(chunk_bytes, 8)}});
    }
  });
  builder.emit(op::ReleaseBallast{});
}

}  // namespace

std::vector<Move> escape_moves() {
  using enum Capability;
  return {
      {.name = "meet an edge when hot",
       .emit = meet_an_edge_when_hot,
       .per_case = 0.08,
       .needs = {frames},
       .serves = {"HEAP-13"}},
      {.name = "ask for too much in a try block",
       .emit = ask_for_too_much,
       .per_case = 0.08,
       .needs = {frames, heap_limit},
       .serves = {"HEAP-15"}},
      {.name = "escape into a full heap",
       .emit = escape_into_a_full_heap,
       .per_case = 0.02,
       .needs = {frames, heap_limit},
       .serves = {"HEAP-15"}},
  };
}

}  // namespace jmemcheck::generators
