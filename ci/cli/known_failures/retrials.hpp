// Tells two faults with one requirement and symptom apart: by whether the trace of one still fails, and by the
// operations that each needs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "ci/cli/omission.hpp"
#include "ci/cli/results/results.hpp"

namespace jmemcheck::cli {

// Runs the stored traces of a run again, and its generated cases with those numbers, all without some operations.
// The findings number the cases by their positions in that list.
using Retry =
    std::function<Findings(const Target&, std::span<const std::uint64_t> case_numbers, const OperationNames& omitted)>;

// What one trace showed in a few tries. With neither member, it was judged to its end each time and passed.
struct Rerun {
  std::optional<Sighting> sighting;
  // Why it was not.
  std::string doubt;
};

// What the cases of a failure showed without some operations. With neither member, they need one of those.
struct Retried {
  // With the signature of that failure, or with one that has been taken for its consequence so far.
  std::optional<Counterexample> failure;
  // How many the target did not bring to their end.
  std::uint64_t unjudged = 0;
};

// All throw Interrupted. Those that run cases throw TargetError if any of them could not be run.
struct Retrials {
  Rerun rerun(const Trace& trace, const std::string& signature) const;

  Retried retry_without(const OperationNames& omitted, const Counterexample& example, const TargetResult& result) const;

  // An operation that most of the cases need which fail without `omitted`: of several, the one whose absence leaves the
  // requirement best checked. Empty if there is none.
  std::string operation_needed(const OperationNames& omitted, const Counterexample& example,
                               const TargetResult& result) const;

  const Target& target;
  const Findings& findings;
  const Retry& retry;
  Examine examine;
};

}  // namespace jmemcheck::cli
