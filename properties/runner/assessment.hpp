// From findings to a verdict on each requirement.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "properties/runner/reduction.hpp"

namespace jmemcheck {

struct RequirementResult {
  Requirement requirement;
  Verdict verdict = Verdict::inconclusive;
  std::uint64_t checks = 0;
  // Why it is unsupported or inconclusive.
  std::string reason;
  // One for each symptom.
  std::vector<Counterexample> counterexamples;
};

// Gives one result for each selected requirement, in order. `examine` makes a counterexample of a sighting.
std::vector<RequirementResult> assess(const Findings& findings, const TargetTraits& traits,
                                      std::span<const Requirement> selection,
                                      const std::function<Counterexample(const Sighting&)>& examine);

}  // namespace jmemcheck
