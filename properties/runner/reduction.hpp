// Turns a case that failed into a counterexample: short, blamed on its first cause, and tried again.
#pragma once

#include <chrono>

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

// The case as it was seen.
Counterexample unreduced(Sighting sighting);

// The violation may come out as one of another requirement, where the one seen was only a consequence of it.
// The result repeats about as well as the case did, which may take up to a quarter more than the budget.
// A case that does not fail again stays as it is. An interruption ends the work early and loses nothing.
Counterexample reduce(const Target& target, Sighting sighting, std::chrono::milliseconds budget);

}  // namespace jmemcheck
