// The cases of a stress run on one target. Each is an ordinary trace, judged by the ordinary model, in a process of its
// own. Scenarios write theirs as text, so what stands here is what a counterexample looks like.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "model/contract/requirement.hpp"
#include "model/contract/trace.hpp"
#include "properties/generators/dice.hpp"
#include "properties/runner/findings.hpp"
#include "stress/scenarios/statements.hpp"

namespace jmemcheck::stress {

// One point of a plot, read off one observation of a case.
struct Reading {
  enum Source : std::uint8_t {
    // The first value, times `scale`, is the point's y, and the outcome its error.
    count,
    // The same, but the error is the second value.
    recursion,
    // y is `scale` if the outcome is `ok`, and else 0.
    request,
  };

  // Complete but for what the observation tells.
  Boundary point;
  // The observation's position among all of the case.
  std::size_t record = 0;
  double scale = 1;
  Source source = count;
};

struct StressCase {
  // A reading is left out if the case did not get that far.
  std::vector<Boundary> read(const Execution& execution) const;

  Trace trace;
  std::vector<Reading> readings;
};

class Programme {
 public:
  // The scenarios that serve one of the selected requirements. The seed varies their sizes.
  Programme(const TargetTraits& target, std::span<const Requirement> selection, std::uint64_t seed);

  // Areas take turns, and so do the scenarios of each, so that a run which is cut short has seen some of all.
  const std::vector<StressCase>& cases() const { return cases_; }

  // For scenarios. `statements` is a trace without its first line. It is left out if the target lacks what its
  // operations or settings need, or does not take its heap limit.
  void add(const std::string& statements, std::vector<Reading> readings = {});

  // Adds a case that takes `steps` once beside each kind of company. Each time the company is new, because its threads
  // stop at the first OutOfMemoryError.
  void add_in_company(const std::string& declarations, const std::string& steps);

  // One size for all targets that take it, so that their lines in a plot compare.
  std::int64_t usual_heap_bytes() const { return traits.heap_near(64 * mib); }

  // One that fills quickly.
  std::int64_t small_heap_bytes() const { return traits.heap_near(4 * mib); }

  // Fixes the heap at that size.
  static std::string heap_of(std::int64_t bytes) {
    return fmt::format("set max_heap {0}\nset initial_heap {0}\n", bytes);
  }

  const TargetTraits traits;
  generators::Dice dice;

 private:
  std::vector<StressCase> cases_;
};

struct Scenario {
  void (*add_cases)(Programme&);
  std::vector<Requirement> serves;
  // What it needs before it can even choose its sizes.
  CapabilitySet needs;
};

}  // namespace jmemcheck::stress
