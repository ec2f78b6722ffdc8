// Measures how soon a run catches a fault that is known to be there.
#pragma once

#include <optional>
#include <set>

#include "properties/runner/reduction.hpp"

namespace jmemcheck {

// A planted fault is local and a case is short, so a faulty runtime that is silent for this long hangs.
inline constexpr Deadlines hunt_deadlines{.silence = std::chrono::seconds(2)};

struct Hunt {
  // Shrunk, blamed on the requirement that was expected, and seen to fail again. Absent if the fault escaped.
  std::optional<Counterexample> counterexample;
  // The search up to the case that gave it, or else the whole search. Shrinking is not in these.
  std::uint64_t cases = 0;
  std::uint64_t operations = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  // Every requirement that some case broke on the way.
  std::set<Requirement> broken;
};

// Runs the cases of a default run with that seed, in order and in one worker, until one yields a counterexample of
// `expected`. Like a run, it examines only the first few sightings of each symptom. A counterexample of more than
// `most_steps`, as a race may leave, does not count. Throws TargetError and Interrupted.
Hunt hunt(const Target& target, Requirement expected, std::uint64_t seed, std::size_t most_steps = SIZE_MAX);

}  // namespace jmemcheck
