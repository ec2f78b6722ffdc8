// A failure as the model tells it to whatever writes a program that shows it: the course that the trace took, and what
// was wrong with its last observation.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/contract/observation.hpp"
#include "model/contract/requirement.hpp"

namespace jmemcheck {

// The one value that the model allows at some place of a record.
struct Expectation {
  std::size_t position;
  Kind kind;
  Word value;
  // In words. For a field or an element, it is the way there from a slot, as in "s0.C1.f0[3]".
  std::string subject;
  bool is_met = true;
  // Whether a program is to check it.
  bool matters = true;
};

struct TranscribedRecord {
  // The position in Trace::operations.
  std::size_t step;
  Observation seen;
  std::vector<Expectation> expectations;
};

// In the order of the observations, which it views.
using Transcript = std::vector<TranscribedRecord>;

struct ValueRange {
  std::int64_t least;
  std::int64_t most;
};

struct Failure {
  // Where the process died or was ended, no record is wrong: the operation at `step` has none.
  bool is_unfinished() const { return symptom == "crash" || symptom == "hang" || symptom == "limit-ignored"; }

  Requirement requirement;
  std::string symptom;
  std::string summary;
  std::string expected;
  std::string observed;
  std::size_t step = 0;
  // Up to the wrong record.
  Transcript transcript;
  // The values at a position of that record, around the one seen, with which the model finds this same failure.
  std::function<ValueRange(std::size_t position)> failing_range;
};

}  // namespace jmemcheck
