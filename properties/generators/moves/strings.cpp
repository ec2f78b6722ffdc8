// Equal and nearly equal strings that meet in the pool, and floods of new ones.

#include "model/contract/operations/control.hpp"
#include "model/oracle/state/string_area.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/collection.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

using op::Text;

struct Stretch {
  std::int64_t alphabet;
  std::int64_t start;
  std::int64_t length;
};

// Mostly long enough to be new to the pool, and sometimes so short that the VM has it already.
Stretch any_stretch(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t longest = std::min<std::int64_t>(builder.heap_bytes() / 256, Text::max_length / 2 - 16);
  const std::int64_t length = dice.one_in(4) ? dice.below(4) : 16 + dice.size_up_to(dice.one_in(8) ? longest : 48);
  return {dice.below(Text::colliding + 1), 2 * dice.below(dice.one_in(4) ? 2 : 1 << 20), length};
}

// Another text that a careless table takes for the same: it has equal bytes, an equal hash, or all but the end.
Stretch lookalike_of(Stretch text) {
  switch (text.alphabet) {
    case Text::utf16:
      return {Text::latin1, 2 * text.start, 2 * text.length};
    case Text::colliding:
      return {text.alphabet, text.start + 2, text.length};
    default:
      return {text.alphabet, text.start, text.length + 1};
  }
}

void make(TraceBuilder& builder, Slot to, Stretch text) {
  builder.emit(op::NewString{to, {text.alphabet}, {text.start}, {text.length}});
}

op::LiteralHolder any_holder(TraceBuilder& builder) { return {builder.dice.below(op::literal_holder_count)}; }

// Asks the pool for the text: as a literal, a new string or a concatenation. `spare` is left with the receiver.
void look_up(TraceBuilder& builder, Slot to, Slot spare, Stretch text) {
  Dice& dice = builder.dice;
  if (dice.one_in(4)) {
    builder.emit(op::LoadLiteral{to, any_holder(builder), {text.alphabet}, {text.start}, {text.length}});
    return;
  }
  if (dice.one_in(3)) {
    const std::int64_t cut = dice.position_up_to(text.length);
    make(builder, spare, {text.alphabet, text.start, cut});
    make(builder, to, {text.alphabet, text.start + cut, text.length - cut});
    builder.emit(op::Concatenate{spare, spare, to});
  } else {
    make(builder, spare, text);
  }
  builder.emit(op::Intern{to, spare});
}

// Between two lookups the first result may age, move into the graph, or die.
void meet_in_the_pool(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [first, second, spare] = builder.distinct_slots<3>();
  const Stretch text = any_stretch(builder);
  look_up(builder, first, spare, text);
  for (std::int64_t rounds = dice.between(1, 4); rounds > 0; --rounds) {
    if (dice.one_in(3)) {
      collect(builder);
    } else if (dice.one_in(4)) {
      builder.emit(op::Drop{dice.one_in(2) ? first : second});
    }
    mutate(builder);
    look_up(builder, second, spare, dice.one_in(4) ? lookalike_of(text) : text);
  }
  builder.emit(op::ReadString{first});
  builder.emit(op::ReloadLiteral{spare, any_holder(builder)});
}

// Whatever strings earlier steps have left in the slots.
void revisit_strings(TraceBuilder& builder) {
  builder.emit(op::ReloadLiteral{builder.any_slot(), any_holder(builder)});
  for (Slot slot{0}; slot.index < builder.slots(); ++slot.index) {
    if (builder.state().area<model::StringArea>().find(slot) != nullptr) {
      builder.emit(op::ReadString{slot});
      builder.dice.one_in(4) ? builder.emit(op::Concatenate{builder.any_slot(), slot, slot})
                             : builder.emit(op::Intern{builder.any_slot(), slot});
    }
  }
}

// Enough strings to make a table grow, with gaps that the dead ones leave.
void grow_the_pool(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t most = std::min<std::int64_t>(builder.spare_bytes() / 2048, 4000);
  for (std::int64_t rounds = dice.between(1, 3); rounds > 0; --rounds) {
    for (const std::int64_t keep : {0, 1}) {
      builder.emit(op::FloodInterned{{op::serial_digits + dice.between(1, 32)}, {dice.size_up_to(most)}, {keep}});
    }
    collect(builder);
  }
  builder.emit(op::ReinternFlood{});
  builder.emit(op::ReleaseFlood{});
}

// The count is what would pass the heap's limit by an eighth.
template <bool Keep>
void flood_the_heap(TraceBuilder& builder) {
  const std::int64_t length = builder.heap_bytes() / builder.dice.between(256, 2048);
  const op::FloodInterned flood{{length}, {builder.state().heap_ceiling_bytes() * 9 / 8 / length}, {Keep ? 1 : 0}};
  builder.emit_without_effect(flood);
  builder.emit(op::ReleaseFlood{});
  revisit_strings(builder);
}

void race_to_intern(TraceBuilder& builder) {
  const std::int64_t count = std::min<std::int64_t>(builder.spare_bytes() / 512, 10'000);
  builder.emit(op::RaceToIntern{{builder.dice.between(1, 3)}, {count}});
}

}  // namespace

std::vector<Move> string_moves() {
  using enum Capability;
  return {
      {.name = "meet in the pool",
       .emit = meet_in_the_pool,
       .per_case = 0.6,
       .needs = {strings},
       .serves = {"CP-04", "CP-05", "CP-06", "CP-07"}},
      {.name = "revisit strings",
       .emit = revisit_strings,
       .per_case = 0.5,
       .needs = {strings},
       .serves = {"CP-04", "CP-05", "CP-07"}},
      {.name = "grow the pool",
       .emit = grow_the_pool,
       .per_case = 0.05,
       .needs = {strings},
       .serves = {"CP-05", "CP-06"}},
      {.name = "flood the pool",
       .emit = flood_the_heap<false>,
       .per_case = 0.04,
       .needs = {strings, heap_limit, hotspot_conventions},
       .serves = {"CP-08"}},
      {.name = "fill the heap with interned strings",
       .emit = flood_the_heap<true>,
       .per_case = 0.03,
       .needs = {strings, heap_limit, hotspot_conventions},
       .serves = {"CP-08"}},
      {.name = "race to intern",
       .emit = race_to_intern,
       .per_case = 0.02,
       .needs = {strings, threads},
       .serves = {"CP-05"}},
  };
}

}  // namespace jmemcheck::generators
