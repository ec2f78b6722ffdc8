// Walks one trace and its observations side by side. Rules read the current observation and give their findings here.
#pragma once

#include <span>
#include <string>

#include "model/contract/failure.hpp"
#include "model/oracle/judgement.hpp"
#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {

struct RuleEntry;

// Takes down the records that a judge sees.
struct Scribe {
  // If there is one, judging ends at this violation, and only its step has expectations.
  const Violation* up_to = nullptr;
  bool has_arrived = false;
  Transcript transcript;
};

class Judge {
 public:
  Judge(const Trace& trace, const TargetTraits& traits, const Execution& execution, Tally& tally,
        Scribe* scribe = nullptr);

  Judgement judge_trace() &&;

  // For rules of operations with a body. A round after the first is judged in full but adds no operations.
  void judge_block(std::span<const Operation> block);
  void judge_further_round(std::span<const Operation> block);
  // Judges the block against another state, as one that shares nothing with the rest of the trace needs.
  void judge_block_in(State& apart, std::span<const Operation> block);

  const Trace& trace() const { return trace_; }
  State& state() { return *state_; }
  const State& state() const { return *state_; }

  // The operations whose bodies are being judged, the outermost first.
  std::span<const Operation* const> enclosing() const { return enclosing_; }

  // Makes the next record the current observation, on behalf of `operation`. If the target never got that far,
  // this ends the case with a crash or a timeout of the requirement at stake.
  void observe(const Operation& operation) {
    require_all_values_taken();
    operation_ = &operation;
    if (!take_observation(stream_, seen_)) [[unlikely]] {
      fail_unfinished();
    }
    if (scribe_ != nullptr) [[unlikely]] {
      note_record();
    }
    state_->collections += seen_.collected ? 1 : 0;
    tally_.operations += further_rounds_ == 0 ? 1 : 0;
  }

  // The one on whose behalf the current observation was taken.
  const Operation& operation() const { return *operation_; }
  const Observation& seen() const { return seen_; }

  Word take_value() {
    if (seen_.values.empty()) [[unlikely]] {
      fail_malformed("fewer values than the operation has");
    }
    const Word value = seen_.values.front();
    seen_.values = seen_.values.subspan(1);
    return value;
  }

  // Ends the case unless the outcome is the given one. An OutOfMemoryError is judged as such, because a JVM may
  // throw one anywhere.
  void require(Outcome outcome) {
    if (seen_.outcome != outcome) [[unlikely]] {
      fail_outcome(outcome);
    }
  }

  // Counts one occasion on which the requirement could have failed.
  void check(Requirement requirement) { ++tally_.checks[requirement.index()]; }

  // One check that the next value is `expected`; ends the case if not. `subject()` names the value in words.
  template <class Subject>
  void expect_value(Requirement requirement, Kind kind, Word expected, Subject subject) {
    check(requirement);
    const Word observed = take_value();
    if (scribe_ != nullptr) [[unlikely]] {
      note_expected(kind, expected, std::string(subject()), observed == expected);
    }
    if (observed != expected) [[unlikely]] {
      fail({requirement, "wrong-value", std::string(subject()) + " is wrong", describe_value(kind, expected),
            describe_value(kind, observed)});
    }
  }

  // For a rule that compares a value itself and is about to fail: says what the value taken last should have been.
  void note_expected(Kind kind, Word expected, std::string subject, bool is_met = false);

  // Records a violation after which the model still knows the target's state.
  void report(Violation violation);
  // Records a violation and ends the case.
  [[noreturn]] void fail(Violation violation);
  [[noreturn]] void fail_malformed(std::string_view what);
  // Ends the case without a finding.
  [[noreturn]] void abandon(std::string reason);

  // The current outcome in words, with the throwable's message.
  std::string describe_outcome() const;

 private:
  struct CaseOver {};

  void require_all_values_taken() {
    if (!seen_.values.empty()) [[unlikely]] {
      fail_malformed("more values than the operation has");
    }
  }

  void note_record();
  Requirement at_stake() const;
  void judge_ending();
  [[noreturn]] void fail_unfinished();
  [[noreturn]] void fail_outcome(Outcome expected);

  const Trace& trace_;
  const Execution& execution_;
  Tally& tally_;
  Scribe* scribe_;
  std::span<const RuleEntry> rules_;
  State trace_state_;
  State* state_ = &trace_state_;
  Judgement judgement_;

  std::span<const Word> stream_;
  const Operation* operation_ = nullptr;
  std::vector<const Operation*> enclosing_;
  // Its values are those not yet taken.
  Observation seen_{};
  int further_rounds_ = 0;
};

}  // namespace jmemcheck::model
