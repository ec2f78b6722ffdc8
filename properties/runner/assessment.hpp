// From findings to a verdict on each requirement.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "properties/runner/reduction.hpp"

namespace jmemcheck {

struct RequirementResult {
  // Makes the requirement fail. It replaces a counterexample with the same symptom.
  void add(Counterexample example);

  Requirement requirement;
  Verdict verdict = Verdict::inconclusive;
  std::uint64_t checks = 0;
  // Why it is unsupported or inconclusive.
  std::string reason;
  // Inconclusive because a case spoke against it, which no number of passing cases makes up for.
  bool is_suspect = false;
  // One for each symptom.
  std::vector<Counterexample> counterexamples;
  // By signature of a counterexample: those under which the cases that came down to it were seen.
  std::map<std::string, std::set<std::string>> seen_as;
};

// Makes a counterexample of a sighting, as reduce() does.
using Examine = std::function<Counterexample(const Sighting&, const MayBlame&)>;

// An Examine that runs nothing.
inline Counterexample as_seen(const Sighting& sighting, const MayBlame& /*may_blame*/) { return unreduced(sighting); }

// Gives one result for each selected requirement, in order.
std::vector<RequirementResult> assess(const Findings& findings, const TargetTraits& traits,
                                      std::span<const Requirement> selection, const Examine& examine);

}  // namespace jmemcheck
