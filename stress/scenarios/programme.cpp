#include "stress/scenarios/programme.hpp"

#include <algorithm>

namespace jmemcheck::stress {

// Each is defined in the file of its area.
std::vector<Scenario> stack_scenarios();
std::vector<Scenario> off_heap_scenarios();
std::vector<Scenario> reference_scenarios();
std::vector<Scenario> heap_scenarios();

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
    if (reading.record < observations.size() && !observations[reading.record].values.empty()) {
      const Observation& seen = observations[reading.record];
      Boundary& point = points.emplace_back(reading.point);
      point.y = static_cast<double>(seen.values.front()) * reading.scale;
      point.error = seen.outcome == Outcome::ok ? point.error : name_of(seen.outcome);
      point.message = seen.text;
    }
  }
  return points;
}

Programme::Programme(const TargetTraits& target, std::span<const Requirement> selection, std::uint64_t seed)
    : traits(target), dice(seed) {
  for (const auto& area : {stack_scenarios(), off_heap_scenarios(), reference_scenarios(), heap_scenarios()}) {
    for (const Scenario& scenario : area) {
      const bool serves = std::ranges::find_first_of(scenario.serves, selection) != scenario.serves.end();
      if (serves && traits.capabilities.has(scenario.needs)) {
        scenario.add_cases(*this);
      }
    }
  }
}

void Programme::add(const std::string& statements, std::vector<Reading> readings) {
  if (auto trace = trace_for(traits, statements)) {
    cases_.push_back({std::move(*trace), std::move(readings)});
  }
}

void Programme::add_in_company(const std::string& declarations, const std::string& steps) {
  add(fmt::format("{}with_company 2 {} 1000000 {{\n{}}}\n", declarations, dice.between(8, 200), steps));
}

}  // namespace jmemcheck::stress
