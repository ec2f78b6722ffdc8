#include "stress/scenarios/crossed_pressure.hpp"

#include <fmt/core.h>

#include "model/contract/text/trace_text.hpp"
#include "properties/generators/dice.hpp"
#include "stress/scenarios/statements.hpp"

namespace jmemcheck::stress {
namespace {

// In a full heap every allocation costs a full collection.
TargetTraits with_short_cases(TargetTraits traits) {
  traits.longest_case_steps = traits.is_quick() ? 256 : 24;
  traits.cases_per_configuration = 1;
  return traits;
}

// Statements that put an area under pressure, and those that take it off again.
struct Pressure {
  std::string before;
  std::string after;
};

// Sets the limit of the area that it draws, where the trace has none.
Pressure draw_pressure(Settings& settings, const TargetTraits& traits, generators::Dice& dice) {
  const std::int64_t heap = settings.max_heap_bytes();
  const std::int64_t chunk = heap / dice.one_of<std::int64_t>({16, 256, 2048});
  const auto limit_of = [&](Setting setting, std::int64_t otherwise) {
    settings.set(setting, settings.get(setting).value_or(otherwise));
    return *settings.get(setting);
  };
  switch (dice.below(8)) {
    case 0:
      return {fill_heap(traits, heap, chunk), "release_ballast\n"};
    case 1:
      return {fmt::format("fill_heap {} {}\n", chunk, heap * dice.between(70, 95) / 100 / chunk), "release_ballast\n"};
    case 2: {
      const std::int64_t limit = limit_of(metadata_setting(traits), 2 * mib + 2 * traits.own_metadata_bytes);
      return {fill_metadata(traits, limit, 8), "release_metadata\n"};
    }
    case 3: {
      const std::int64_t capacity = limit_of(Setting::max_direct_memory, mib) / 64 + 1;
      return {fmt::format("fill_direct {} 80 1\n", capacity), "release_direct\n"};
    }
    case 4:
      return {fmt::format("recurse {} 4 0 0 1 {} {{\n", settings.get(Setting::stack_size).value_or(mib) / 8,
                          dice.size_up_to(400)),
              "}\n"};
    default: {
      const std::vector<std::string> all = companies(traits, dice);
      return all.empty() ? Pressure{} : Pressure{all[dice.below(std::ssize(all))] + " {\n", "}\n"};
    }
  }
}

}  // namespace

CrossedPressure::CrossedPressure(const TargetTraits& traits, std::span<const Requirement> selection)
    : traits_(traits), generator_(with_short_cases(traits), selection) {}

Trace CrossedPressure::generate(std::uint64_t seed, std::uint64_t case_number) const {
  Trace plain = generator_.generate(seed, case_number);
  Trace declared = plain;
  declared.operations.clear();
  const std::string operations = format_trace(plain).substr(format_trace(declared).size());

  generators::Dice dice(seed ^ case_number << 20);
  const Pressure pressure = draw_pressure(declared.settings, traits_, dice);
  const std::string header = format_trace(declared);
  // The operations run first under pressure, so that they fail half way, and then again, when they must work.
  // Now and then all that happens many times in one process, so that what it leaves behind adds up.
  const std::int64_t rounds = dice.one_in(16) ? dice.between(2, traits_.is_quick() ? 16 : 4) : 1;
  const std::string round = pressure.before + operations + pressure.after + operations;
  const std::string statements =
      header.substr(header.find('\n')) + (rounds == 1 ? round : fmt::format("repeat {} {{\n{}}}\n", rounds, round));
  try {
    return trace_for(traits_, statements).value_or(plain);
  } catch (const TraceError&) {
    return plain;  // The operations may not nest in that body.
  }
}

}  // namespace jmemcheck::stress
