#include "stress/scenarios/programme.hpp"

#include <algorithm>
#include <utility>

namespace jmemcheck::stress {

// Each is defined in the file of its area.
std::vector<Scenario> stack_scenarios();
std::vector<Scenario> off_heap_scenarios();
std::vector<Scenario> reference_scenarios();
std::vector<Scenario> interning_scenarios();
std::vector<Scenario> heap_scenarios();
std::vector<Scenario> array_scenarios();
std::vector<Scenario> collector_scenarios();
std::vector<Scenario> initialisation_scenarios();
std::vector<Scenario> tour_scenarios();

namespace {

using Cases = std::vector<StressCase>;

// The first of each list, then the second of each, and so on.
Cases in_turns(std::vector<Cases> lists) {
  Cases all;
  for (std::size_t turn = 0; !lists.empty(); ++turn) {
    std::erase_if(lists, [&](const Cases& list) { return list.size() <= turn; });
    for (Cases& list : lists) {
      all.push_back(std::move(list[turn]));
    }
  }
  return all;
}

}  // namespace

std::vector<Boundary> StressCase::read(const Execution& execution) const {
  std::vector<Observation> observations;
  for (std::span<const Word> rest = execution.observations; !readings.empty();) {
    const auto next = take_observation(rest);
    if (!next) {
      break;
    }
    observations.push_back(*next);
  }
  std::vector<Boundary> points;
  for (const Reading& reading : readings) {
    if (reading.record >= observations.size()) {
      continue;
    }
    const Observation& seen = observations[reading.record];
    const std::size_t values_needed = reading.source == Reading::recursion ? 2
                                      : reading.source == Reading::count   ? 1
                                                                           : 0;
    if (seen.values.size() < values_needed) {
      continue;
    }
    const Outcome ending =
        reading.source == Reading::recursion
            ? static_cast<Outcome>(std::min(seen.values[1], static_cast<Word>(Outcome::other_throwable)))
            : seen.outcome;
    const Word amount = reading.source == Reading::request ? Word{ending == Outcome::ok} : seen.values.front();
    Boundary& point = points.emplace_back(reading.point);
    point.y = static_cast<double>(amount) * reading.scale;
    point.error = ending == Outcome::ok ? "" : name_of(ending);
    point.message = seen.text;
  }
  return points;
}

Programme::Programme(const TargetTraits& target, std::span<const Requirement> selection, std::uint64_t seed)
    : traits(target), dice(seed) {
  std::vector<Cases> by_area;
  for (const auto& area :
       {heap_scenarios(), stack_scenarios(), off_heap_scenarios(), reference_scenarios(), interning_scenarios(),
        array_scenarios(), collector_scenarios(), initialisation_scenarios(), tour_scenarios()}) {
    std::vector<Cases> by_scenario;
    for (const Scenario& scenario : area) {
      const bool serves = std::ranges::find_first_of(scenario.serves, selection) != scenario.serves.end();
      if (serves && traits.capabilities.has(scenario.needs)) {
        scenario.add_cases(*this);
        by_scenario.push_back(std::exchange(cases_, {}));
      }
    }
    by_area.push_back(in_turns(std::move(by_scenario)));
  }
  cases_ = in_turns(std::move(by_area));
}

void Programme::add(const std::string& statements, std::vector<Reading> readings) {
  auto trace = trace_for(traits, statements);
  if (trace && trace->settings.max_heap_bytes() <= traits.heap_ceiling_bytes) {
    cases_.push_back({std::move(*trace), std::move(readings)});
  }
}

void Programme::add_in_company(const std::string& declarations, const std::string& steps) {
  std::string statements = declarations;
  for (const std::string& company : companies(traits, dice)) {
    statements += fmt::format("{} {{\n{}}}\n", company, steps);
  }
  if (statements != declarations) {
    add(statements);
  }
}

}  // namespace jmemcheck::stress
