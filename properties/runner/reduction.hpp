// Turns a case that failed into a counterexample: short, blamed on its first cause, and tried again.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "properties/runner/findings.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck {

struct Counterexample {
  Violation violation;
  Trace trace;
  std::string output;
  std::size_t original_steps = 0;
  // The cases of the run that showed it.
  std::uint64_t occurrences = 0;
  // How the trace fared when it was run again.
  int reruns = 0;
  int failed_reruns = 0;
  // Those in which the violation showed, if they were kept.
  std::optional<std::vector<Word>> observations;
};

// Whether a failure may come out as this violation, which is not the one that was seen.
using MayBlame = std::function<bool(const Violation&)>;

// The case as it was seen, up to its failing step.
Counterexample unreduced(Sighting sighting);

// The violation may come out as one of another requirement, where the one seen was only a consequence of it. If
// `may_blame` refuses that cause, the result is the shortest trace that showed the violation as it was seen.
// The result repeats about as well as the case did, which may take up to a quarter more than the budget.
// A case that does not fail again is only cut after its failing step. An interruption ends the work early and loses
// nothing.
Counterexample reduce(
    const Target& target, Sighting sighting, std::chrono::milliseconds budget,
    const MayBlame& may_blame = [](const Violation&) { return true; });

// For a failure that needs no short trace, on a target where shrinking is slow: the case up to its failing step, if a
// run that looks for an earlier cause shows the same failure. Otherwise nothing. Throws Interrupted.
std::optional<Counterexample> confirm_unreduced(const Target& target, const Sighting& sighting);

}  // namespace jmemcheck
