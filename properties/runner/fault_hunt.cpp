#include "properties/runner/fault_hunt.hpp"

#include "properties/generators/trace_generator.hpp"
#include "properties/runner/search.hpp"
#include "properties/runner/selection.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "sut/targets/process/interruption.hpp"
#include "sut/targets/process/usage.hpp"

namespace jmemcheck {
namespace {

Findings search_and_charge(const Target& target, const SearchPlan& plan, Hunt& account) {
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::microseconds cpu_before = processor_time_of_ended_children();
  Findings findings = search(target, plan, [](const SearchProgress&) {});
  throw_if_interrupted();
  if (!findings.error.empty()) {
    throw TargetError(findings.error);
  }
  account.cpu_seconds += std::chrono::duration<double>(processor_time_of_ended_children() - cpu_before).count();
  account.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  account.cases += findings.cases;
  account.operations += findings.tally.operations;
  for (const auto& [signature, sightings] : findings.by_signature) {
    account.broken.insert(sightings.earliest.front().violation.requirement);
  }
  return findings;
}

}  // namespace

Hunt hunt(const Target& target, Requirement expected, std::uint64_t seed, std::size_t most_steps) {
  const TraceGenerator generator(target.description().traits, select_requirements());
  const auto all_cases = static_cast<std::uint64_t>(target.description().default_cases);
  // A sighting may come down to another requirement, or be a race that does not recur.
  std::map<std::string, std::size_t> examined;
  const auto is_worth_examining = [&](const Violation& violation) {
    return violation.requirement == expected && examined[violation.signature()] < Sightings::most_kept;
  };
  // A worker judges only one hang of each signature, and that may come down to another requirement.
  const auto ends_search = [&](const Violation& violation) {
    return is_worth_examining(violation) || violation.verdict == Verdict::timeout;
  };

  constexpr double most_seconds = 120;
  Hunt result;
  while (result.cases < all_cases && result.seconds < most_seconds) {
    const auto next_case = [&, first = result.cases](std::uint64_t n) { return generator.generate(seed, first + n); };
    const Findings findings = search_and_charge(target,
                                                {.make_case = next_case,
                                                 .cases = all_cases - result.cases,
                                                 .time = std::chrono::duration<double>(most_seconds - result.seconds),
                                                 .stop_at = ends_search},
                                                result);
    for (const auto& [signature, sightings] : findings.by_signature) {
      if (is_worth_examining(sightings.earliest.front().violation)) {
        ++examined[signature];
        Counterexample example = reduce(target, sightings.earliest.front(), default_shrink_budget);
        throw_if_interrupted();
        if (example.violation.requirement == expected && example.failed_reruns > 0 &&
            example.trace.operations.size() <= most_steps) {
          result.counterexample = std::move(example);
          return result;
        }
      }
    }
  }
  return result;
}

}  // namespace jmemcheck
