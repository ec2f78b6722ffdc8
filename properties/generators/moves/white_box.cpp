// Looks at objects and allocators before and after whatever may move or change them.

#include "model/contract/operations/white_box.hpp"

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/objects.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

void survey(TraceBuilder& builder) {
  for (Slot slot{0}; slot.index < std::min(builder.slots(), 16); ++slot.index) {
    if (builder.graph().find(slot) != nullptr) {
      builder.emit(op::Locate{slot});
    }
  }
}

// The second look after a collection holds each object's references against where their targets were just seen.
void survey_across_collections(TraceBuilder& builder) {
  survey(builder);
  for (std::int64_t rounds = builder.dice.between(1, 4); rounds > 0; --rounds) {
    builder.dice.one_in(4) ? builder.emit(op::CollectFull{}) : builder.emit(op::CollectYoung{});
    survey(builder);
  }
  survey(builder);
}

void watch_allocations(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const Slot slot = builder.any_slot();
  for (int round = 0; round < 6; ++round) {
    const Type type = dice.one_in(3) ? builder.any_class() : builder.any_array_type();
    const std::int64_t bytes = dice.size_up_to(builder.heap_bytes() / 32);
    builder.emit(op::WatchAllocation{slot, type, {type.is_array() ? TraceBuilder::length_within(type, bytes) : 0}});
  }
  builder.emit(op::Locate{slot});
  builder.emit(op::Drop{slot});
}

// Young objects that only an old array holds, seen before and after a collection.
void watch_old_to_young(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [holder, child] = builder.distinct_slots<2>();
  const std::int64_t children = dice.between(1, 3);
  builder.emit(op::NewArray{holder, object_array, {children + dice.size_up_to(2000)}});
  builder.emit(op::CollectFull{});
  for (Index index{0}; index.value < children; ++index.value) {
    create_marked_object(builder, child);
    builder.emit(op::Locate{child});
    builder.emit(op::PutElementRef{holder, index, child});
  }
  if (!dice.one_in(3)) {
    builder.emit(op::Drop{child});
  }
  builder.emit(op::Locate{holder});
  dice.one_in(4) ? builder.emit(op::CollectFull{}) : builder.emit(op::CollectYoung{});
  builder.emit(op::Locate{child});
  builder.emit(op::Locate{holder});
  for (Index index{0}; index.value < children; ++index.value) {
    builder.emit(op::GetElementRef{child, holder, index});
    builder.emit(op::Locate{child});
  }
}

// An object slides over a dead neighbour towards its holder, which may well stay where it is. The look comes at once,
// because the next collection to follow a stale pointer may never end.
void watch_compaction(TraceBuilder& builder) {
  const auto [holder, gap, child] = builder.distinct_slots<3>();
  builder.emit(op::NewArray{holder, object_array, {1}});
  create_marked_object(builder, gap);
  create_marked_object(builder, child);
  builder.emit(op::PutElementRef{holder, {0}, child});
  builder.emit(op::CollectFull{});
  builder.emit(op::Locate{child});
  builder.emit(op::Drop{gap});
  builder.emit(op::CollectFull{});
  builder.emit(op::Locate{child});
  builder.emit(op::Locate{holder});
}

// Half of the time the arrays are too long for most buffers.
void race_allocations(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t heap_words = builder.heap_bytes() / 8;
  const std::int64_t length = dice.one_in(2) ? dice.size_up_to(30) : dice.between(heap_words / 80, heap_words / 32);
  const std::int64_t count = std::min<std::int64_t>(heap_words / 4 / (length + 2), 256);
  builder.emit(op::RaceAllocations{{dice.between(2, 3)}, {length}, {count}});
}

// Leaves gaps between old objects, and then has new ones promoted into them.
void promote_into_gaps(TraceBuilder& builder) {
  builder.emit(op::CollectFull{});
  for (int round = 0; round < 4; ++round) {
    builder.emit(op::Drop{builder.any_slot()});
  }
  builder.emit(op::CollectFull{});
  for (int round = 0; round < 3; ++round) {
    create_marked_object(builder, builder.any_slot());
    survey(builder);
    builder.emit(op::ReadFreeLists{});
    builder.emit(op::CollectYoung{});
  }
  survey(builder);
  builder.emit(op::ReadFreeLists{});
}

}  // namespace

std::vector<Move> white_box_moves() {
  using enum Capability;
  const std::vector<Requirement> of_objects{"HEAP-11", "LAY-01", "LAY-02", "LAY-04", "OBJ-13"};
  return {
      {.name = "survey", .emit = survey, .per_case = 1, .needs = {white_box}, .serves = of_objects},
      {.name = "survey across collections",
       .emit = survey_across_collections,
       .per_case = 0.3,
       .needs = {white_box},
       .serves = of_objects},
      {.name = "watch allocations",
       .emit = watch_allocations,
       .per_case = 0.5,
       .needs = {white_box, bump_allocation},
       .serves = {"ALLOC-01", "HEAP-11"}},
      {.name = "watch old to young",
       .emit = watch_old_to_young,
       .per_case = 0.3,
       .needs = {white_box, generations},
       .serves = {"HEAP-12", "LAY-04"}},
      {.name = "watch compaction",
       .emit = watch_compaction,
       .per_case = 0.3,
       .needs = {white_box},
       .serves = {"LAY-04"}},
      {.name = "race allocations",
       .emit = race_allocations,
       .per_case = 0.1,
       .needs = {white_box},
       .serves = {"ALLOC-03", "ALLOC-04"}},
      {.name = "promote into gaps",
       .emit = promote_into_gaps,
       .per_case = 0.3,
       .needs = {white_box, free_lists},
       .serves = {"ALLOC-02"}},
  };
}

}  // namespace jmemcheck::generators
