#include "properties/runner/assessment.hpp"

#include <algorithm>
#include <tuple>

namespace jmemcheck {
namespace {

bool contains(std::span<const Requirement> selection, Requirement requirement) {
  return std::ranges::find(selection, requirement) != selection.end();
}

// Less is better: one that fails again, then the shorter.
auto rank(const Counterexample& example) {
  return std::tuple(example.failed_reruns == 0, example.trace.operations.size());
}

struct Faults {
  void add(Counterexample example) {
    const auto [known, is_new] = by_signature.try_emplace(example.violation.signature(), example);
    if (!is_new) {
      example.occurrences = known->second.occurrences += example.occurrences;
      if (rank(example) < rank(known->second)) {
        known->second = std::move(example);
      }
    }
  }

  std::map<std::string, Counterexample> by_signature;
  // Requirements that were seen broken only as a consequence, each with the requirement of the cause.
  std::map<Requirement, Requirement> consequences;
  std::map<std::string, std::set<std::string>> seen_as;
};

// Examines sightings until one fails again under its own signature. If none does, they were consequences or flukes.
void examine_all(const Sightings& sightings, std::span<const Requirement> selection, const Examine& examine,
                 Faults& faults) {
  const Violation& seen = sightings.earliest.front().violation;
  std::vector<Counterexample> examples;
  for (const Sighting& sighting : sightings.earliest) {
    // A cause outside the selection is not reported, so the failure must stand as it was seen.
    examples.push_back(
        examine(sighting, [&](const Violation& cause) { return contains(selection, cause.requirement); }));
    const bool is_confirmed =
        examples.back().violation.signature() == seen.signature() && examples.back().failed_reruns > 0;
    if (is_confirmed || seen.verdict == Verdict::timeout) {
      break;
    }
  }
  faults.consequences.emplace(seen.requirement, examples.back().violation.requirement);
  for (Counterexample& example : examples) {
    example.occurrences = &example == &examples.back() ? sightings.count - (examples.size() - 1) : 1;
    faults.seen_as[example.violation.signature()].insert(seen.signature());
    faults.add(std::move(example));
  }
}

std::string join(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) {
    text.append(text.empty() ? "" : ", ").append(name);
  }
  return text;
}

// For a requirement without a counterexample.
void decide(RequirementResult& result, const Faults& faults, const Findings& findings, CapabilitySet capabilities) {
  const CapabilitySet needs = catalogue_entry(result.requirement).needs;
  if (const auto cause = faults.consequences.find(result.requirement); cause != faults.consequences.end()) {
    result.reason = "it was broken only in cases that came down to the failure of " + cause->second.id();
    result.is_suspect = true;
  } else if (findings.unjudged_hangs.contains(result.requirement.id())) {
    result.reason = "the target may have hung while it was at stake, in a case that was not waited for";
    result.is_suspect = true;
  } else if (needs.empty()) {
    result.reason = "jmemcheck has no check for it";
  } else if (!capabilities.has(needs)) {
    result.verdict = Verdict::unsupported;
    result.reason = "the target lacks the capability " + join(needs.without(capabilities).names());
  } else if (result.checks > 0) {
    result.verdict = Verdict::pass;
  } else {
    result.reason = "its condition never arose";
    if (!findings.abandoned.empty()) {
      result.reason += "; some cases were not judged to their end, because " + findings.abandoned.begin()->first;
    }
  }
}

}  // namespace

void RequirementResult::add(Counterexample example) {
  std::erase_if(counterexamples,
                [&](const Counterexample& each) { return each.violation.symptom == example.violation.symptom; });
  counterexamples.push_back(std::move(example));
  // A wrong value says more than a crash.
  std::ranges::sort(counterexamples, {}, [](const Counterexample& each) {
    return std::tie(each.violation.verdict, each.violation.symptom);
  });
  verdict = counterexamples.front().violation.verdict;
  checks = std::max<std::uint64_t>(checks, 1);
  reason.clear();
  is_suspect = false;
}

std::vector<RequirementResult> assess(const Findings& findings, const TargetTraits& traits,
                                      std::span<const Requirement> selection, const Examine& examine) {
  Faults faults;
  for (const auto& [signature, sightings] : findings.by_signature) {
    if (contains(selection, sightings.earliest.front().violation.requirement)) {
      examine_all(sightings, selection, examine, faults);
    }
  }
  std::vector<RequirementResult> results;
  for (const Requirement requirement : selection) {
    RequirementResult& result = results.emplace_back(RequirementResult{requirement});
    result.checks = findings.tally.checks_of(requirement);
    for (const auto& [signature, example] : faults.by_signature) {
      if (example.violation.requirement == requirement) {
        result.add(example);
        result.seen_as[signature] = faults.seen_as[signature];
      }
    }
    if (result.counterexamples.empty()) {
      decide(result, faults, findings, traits.capabilities);
    }
  }
  return results;
}

}  // namespace jmemcheck
