#include "properties/generators/recipe.hpp"

#include <algorithm>

#include "properties/generators/moves/mutation.hpp"
#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {
namespace {

// Most classes are small. A few are empty, or wider than any one-word map of reference fields.
std::vector<ClassShape> draw_classes(int count, Dice& dice) {
  std::vector<ClassShape> classes(count);
  for (int index = 0; index < count; ++index) {
    ClassShape& shape = classes[index];
    if (index > 0 && dice.one_in(2)) {
      shape.superclass = dice.one_in(2) ? index - 1 : static_cast<int>(dice.below(index));
    }
    shape.cloneable = !dice.one_in(3);
    shape.fields.resize(dice.one_in(40) ? dice.size_up_to(140) : dice.below(7));
    for (Kind& kind : shape.fields) {
      kind = dice.one_in(3) ? Kind::reference : dice.primitive_kind();
    }
  }
  std::vector<Kind>& linked = classes[dice.below(count)].fields;
  linked.insert(linked.begin() + dice.position_up_to(std::ssize(linked)), Kind::reference);
  return classes;
}

struct Appointment {
  std::int64_t step;
  const Move* move;
};

// When the costly moves are due, the latest first.
std::vector<Appointment> schedule(const Recipe& recipe, Dice& dice) {
  constexpr std::int64_t resolution = 1 << 16;
  std::vector<Appointment> appointments;
  for (const auto [move, quarters] : recipe.mix) {
    const auto expected = static_cast<std::int64_t>(move->per_case * resolution) * quarters / 4;
    for (std::int64_t times = (expected + dice.below(resolution)) / resolution; times > 0; --times) {
      appointments.push_back({dice.below(recipe.steps), move});
    }
  }
  std::ranges::stable_sort(appointments, std::greater{}, &Appointment::step);
  return appointments;
}

}  // namespace

Trace expand(const Recipe& recipe, const TargetTraits& traits) {
  Dice dice(recipe.seed);
  Trace start{recipe.settings, draw_classes(recipe.classes, dice)};
  start.operations.reserve(recipe.steps * 3 / 2);
  TraceBuilder builder(std::move(start), traits, recipe.slots, dice.bits());

  std::vector<void (*)(TraceBuilder&)> urn{mutate};
  for (const auto [move, quarters] : recipe.mix) {
    urn.insert(urn.end(), static_cast<std::size_t>(move->share) * quarters, move->emit);
  }
  std::vector<Appointment> appointments = schedule(recipe, dice);
  for (int step = 0; step < recipe.steps; ++step) {
    urn[dice.below(std::ssize(urn))](builder);
    for (; !appointments.empty() && appointments.back().step == step; appointments.pop_back()) {
      appointments.back().move->emit(builder);
    }
  }
  audit(builder);
  return std::move(builder).finish();
}

}  // namespace jmemcheck::generators
