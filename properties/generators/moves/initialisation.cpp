// Families of scripted classes, used from one thread and from several, constructed and deserialised.

#include "model/contract/operations/initialisation.hpp"

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/family.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

void use_or_construct(TraceBuilder& builder, int type) {
  if (builder.scripted()[type].is_instantiable() && builder.dice.one_in(4)) {
    const Slot from = builder.slot_with_object().value_or(builder.any_slot());
    builder.emit(op::Construct{builder.any_slot(), from, {type}});
  } else {
    builder.emit(op::Use{use_of(builder, type)});
  }
}

void use_members(TraceBuilder& builder, const Family& family, std::int64_t count) {
  for (; count > 0; --count) {
    use_or_construct(builder, family.late(builder.dice));
    if (builder.dice.one_in(4)) {
      mutate(builder);
    }
  }
}

void use_a_family(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  if (const std::optional<Family> family = declare_family(builder)) {
    use_members(builder, *family, dice.between(family->size, std::int64_t{3} * family->size));
    if (dice.one_in(8)) {
      // Often enough for a compiler to take the instruction, with its class initialised or erroneous.
      const op::Use use{use_of(builder, family->any(dice))};
      if (use.use.step().verb != Verb::new_) {
        builder.emit(op::Repeat{{dice.between(200, 400)}}, [&] { builder.emit(use); });
      }
    }
  }
}

// Earlier families have met collections, and perhaps a full heap, since.
void use_an_earlier_class(TraceBuilder& builder) {
  if (!builder.scripted().empty()) {
    use_members(builder, {0, static_cast<int>(builder.scripted().size())}, 3);
  }
}

void race_for_a_family(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  if (const std::optional<Family> family = declare_family(builder)) {
    use_members(builder, *family, dice.one_in(4) ? 1 : 0);
    const auto use = [&] { return ClassUse(use_of(builder, family->late(dice))); };
    builder.emit(op::Race{{dice.one_of({2, 3, 3, 4, 6})}, use(), use(), use()});
    use_members(builder, *family, family->size);
  }
}

void deserialise_a_family(TraceBuilder& builder) {
  if (const std::optional<Family> family = declare_family(builder)) {
    use_members(builder, *family, builder.dice.between(0, 2));
    for (int type = family->first + family->size - 1; type >= family->first; --type) {
      if (builder.scripted()[type].is_instantiable() && is_serializable(builder.scripted(), type)) {
        builder.emit(op::Deserialise{{type}});
      }
    }
  }
}

// Both counts are what would pass the limit by a quarter, so that a target which ignores it stops there.
void construct_in_a_full_heap(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t beyond_limit_bytes = builder.state().heap_ceiling_bytes() * 5 / 4;
  const op::ConstructUntilFull until_full{{beyond_limit_bytes / op::ConstructUntilFull::long_fields / 8}};
  const std::optional<Family> family = dice.one_in(2) ? declare_family(builder) : std::nullopt;
  if (!family) {
    builder.emit(until_full);
    return;
  }
  use_members(builder, *family, dice.between(0, 2));
  const std::int64_t chunk_bytes = builder.heap_bytes() / 1024;
  builder.emit_without_effect(op::FillHeap{{chunk_bytes}, {beyond_limit_bytes / chunk_bytes}});
  builder.emit(until_full);
  use_members(builder, *family, 2);
  builder.emit(op::ReleaseBallast{});
  use_members(builder, *family, 2);
}

}  // namespace

std::vector<Move> initialisation_moves() {
  const std::vector<Requirement> of_one_thread{"INIT-01", "INIT-02", "INIT-03", "INIT-04", "INIT-05",
                                               "INIT-06", "OBJ-03",  "OBJ-04",  "OBJ-05",  "OBJ-06"};
  return {
      {.name = "use a family", .emit = use_a_family, .per_case = 0.6, .needs = op::Use::needs, .serves = of_one_thread},
      {.name = "use an earlier class",
       .emit = use_an_earlier_class,
       .per_case = 0.6,
       .needs = op::Use::needs,
       .serves = of_one_thread},
      {.name = "race for a family",
       .emit = race_for_a_family,
       .per_case = 0.15,
       .needs = op::Race::needs,
       .serves = {"INIT-04", "INIT-06"}},
      {.name = "deserialise a family",
       .emit = deserialise_a_family,
       .per_case = 0.2,
       .needs = op::Deserialise::needs,
       .serves = {"OBJ-11"}},
      {.name = "construct in a full heap",
       .emit = construct_in_a_full_heap,
       .per_case = 0.07,
       .needs = op::ConstructUntilFull::needs,
       .serves = {"OBJ-07"}},
  };
}

}  // namespace jmemcheck::generators
