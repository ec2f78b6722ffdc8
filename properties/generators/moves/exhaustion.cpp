// Garbage in bulk, and heaps filled until they refuse.

#include "model/contract/operations/heap.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

constexpr std::int64_t most_objects_in_churn = 20'000;

// Garbage of about `total_bytes`, in objects of at least `least_bytes`.
void churn_arrays(TraceBuilder& builder, std::int64_t total_bytes, std::int64_t least_bytes) {
  Dice& dice = builder.dice;
  const Type type = dice.one_in(6) ? object_array : Type::array_of(dice.primitive_kind());
  const std::int64_t greatest_bytes = std::max(least_bytes, builder.heap_bytes() / (dice.one_in(4) ? 16 : 256));
  const std::int64_t bytes = least_bytes + dice.size_up_to(greatest_bytes - least_bytes);
  builder.emit(op::Churn{type, {TraceBuilder::length_within(type, bytes)}, {total_bytes / bytes}});
}

// Enough to dirty what is allocated next, and now and then to bring on a collection in the middle of an allocation.
void churn_a_little(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  if (dice.one_in(2)) {
    const Type type = builder.any_class();
    const std::int64_t fitting = builder.heap_bytes() / 2 / builder.state().footprint(type).most_bytes;
    builder.emit(op::Churn{type, {0}, {dice.size_up_to(std::min(fitting, most_objects_in_churn))}});
  } else {
    const std::int64_t total_bytes = dice.size_up_to(builder.heap_bytes() / 2);
    churn_arrays(builder, total_bytes, 8 + total_bytes / most_objects_in_churn);
  }
}

void turn_the_heap_over(TraceBuilder& builder) {
  const std::int64_t total_bytes = builder.heap_bytes() * builder.dice.between(2, 3);
  churn_arrays(builder, total_bytes, total_bytes / 4096);
}

// The count is what would pass the limit by a quarter, so that a target which ignores it stops there.
void fill(TraceBuilder& builder, std::int64_t chunk_bytes) {
  const std::int64_t count = builder.state().heap_ceiling_bytes() * 5 / 4 / chunk_bytes + 1;
  builder.emit_without_effect(op::FillHeap{{chunk_bytes}, {count}});
}

// Objects too short to fill a heap quickly are for the stress scenarios: some collectors take minutes to give up.
void exhaust_and_recover(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t heap_bytes = builder.heap_bytes();
  for (std::int64_t rounds = dice.one_in(4) ? 2 : 1; rounds > 0; --rounds) {
    fill(builder, heap_bytes / 2048 + dice.size_up_to(heap_bytes / 8));
    if (dice.one_in(3)) {
      fill(builder, heap_bytes / 8192);
    }
    for (std::int64_t steps = dice.between(0, 6); steps > 0; --steps) {
      mutate(builder);
    }
    if (dice.one_in(2)) {
      audit(builder);
    }
    builder.emit(op::ReleaseBallast{});
  }
  turn_the_heap_over(builder);
}

}  // namespace

std::vector<Move> exhaustion_moves() {
  return {
      {.name = "churn a little", .emit = churn_a_little, .per_case = 1},
      {.name = "turn the heap over", .emit = turn_the_heap_over, .per_case = 0.08, .serves = {"HEAP-07", "OBJ-01"}},
      {.name = "exhaust and recover",
       .emit = exhaust_and_recover,
       .per_case = 0.08,
       .needs = {Capability::heap_limit},
       .serves = {"HEAP-06", "HEAP-07", "HEAP-14"}},
  };
}

}  // namespace jmemcheck::generators
