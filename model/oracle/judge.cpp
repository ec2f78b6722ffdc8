#include "model/oracle/judge.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/stack_use.hpp"

namespace jmemcheck::model {
namespace {

bool uses_only_the_heap(const Trace& trace) {
  using enum Capability;
  return CapabilitySet{objects,    multi_arrays, cloning,         identity_hashes,   heap_limit,
                       heap_usage, references,   soft_references, phantom_references}
      .has(trace.needs());
}

// The trials cannot take every path through a class library.
bool lacks_library_part(const Observation& seen) {
  return (seen.outcome == Outcome::no_such_method || seen.outcome == Outcome::no_class_def_found) &&
         (seen.text.find("java/") != std::string_view::npos || seen.text.find("java.") != std::string_view::npos);
}

// A VM that cannot survive exhaustion dies wherever that happens to come. The fault belongs to these alone.
bool is_about_exhaustion(Requirement requirement) {
  return requirement == Requirement("HEAP-06") || requirement == Requirement("HEAP-07") ||
         requirement == Requirement("META-05");
}

}  // namespace

Judge::Judge(const Trace& trace, const TargetTraits& traits, const Execution& execution, Tally& tally, Scribe* scribe)
    : trace_(trace),
      execution_(execution),
      tally_(tally),
      scribe_(scribe),
      rules_(rule_table()),
      trace_state_(trace, traits),
      stream_(execution.observations) {}

Judgement Judge::judge_trace() && {
  try {
    judge_block(trace_.operations);
    judge_ending();
  } catch (const TooManyObjects&) {
    judgement_.abandoned_because = fmt::format("the trace creates more than {} objects", ObjectGraph::max_objects);
  } catch (const CaseOver&) {
    return std::move(judgement_);
  }
  return std::move(judgement_);
}

void Judge::judge_block(std::span<const Operation> block) {
  // A body follows its operation directly.
  const bool is_body = block.data() != trace_.operations.data();
  if (is_body) {
    enclosing_.push_back(block.data() - 1);
  }
  for_each_outermost(block, [this](const Operation& operation) { rules_[operation.code].judge(operation, *this); });
  if (is_body) {
    enclosing_.pop_back();
  }
}

void Judge::judge_further_round(std::span<const Operation> block) {
  ++further_rounds_;
  judge_block(block);
  --further_rounds_;
}

void Judge::judge_block_in(State& apart, std::span<const Operation> block) {
  // Whatever leaves by an exception ends the case.
  State* const outer = std::exchange(state_, &apart);
  judge_block(block);
  state_ = outer;
}

void Judge::judge_ending() {
  require_all_values_taken();
  if (!stream_.empty()) {
    fail_malformed("more records than the trace has operations");
  }
  if (execution_.ending != Ending::completed) {
    fail_unfinished();
  }
}

Requirement Judge::at_stake() const {
  return operation_ == nullptr ? graph_integrity : rules_[operation_->code].at_stake(*operation_, *state_);
}

void Judge::note_record() {
  scribe_->transcript.push_back({static_cast<std::size_t>(operation_ - trace_.operations.data()), seen_});
}

void Judge::note_expected(Kind kind, Word expected, std::string subject, bool is_met) {
  if (scribe_ == nullptr) {
    return;
  }
  TranscribedRecord& record = scribe_->transcript.back();
  if (scribe_->up_to == nullptr || scribe_->up_to->step == record.step) {
    const std::size_t taken = record.seen.values.size() - seen_.values.size();
    record.expectations.push_back({taken - 1, kind, expected, std::move(subject), is_met});
  }
}

void Judge::report(Violation violation) {
  if (scribe_ != nullptr && scribe_->up_to != nullptr && scribe_->up_to->signature() == violation.signature()) {
    scribe_->has_arrived = true;
    throw CaseOver{};
  }
  violation.step = operation_ == nullptr ? 0 : operation_ - trace_.operations.data();
  // Whatever failed could have failed.
  auto& checks = tally_.checks[violation.requirement.index()];
  checks = std::max<std::uint64_t>(checks, 1);
  const auto is_same = [&](const Violation& known) { return known.signature() == violation.signature(); };
  if (std::ranges::none_of(judgement_.violations, is_same)) {
    judgement_.violations.push_back(std::move(violation));
  }
}

void Judge::fail(Violation violation) {
  if (violation.verdict == Verdict::fail && lacks_library_part(seen_) &&
      !state_->traits.capabilities.has(Capability::hotspot)) {
    abandon("the class library lacks something: " + describe_outcome());
  }
  violation.ends_case = true;
  report(std::move(violation));
  throw CaseOver{};
}

void Judge::abandon(std::string reason) {
  judgement_.abandoned_because = std::move(reason);
  throw CaseOver{};
}

void Judge::fail_malformed(std::string_view what) {
  fail({at_stake(), "malformed-reply", "the target's reply does not fit the operation", "a well-formed record",
        std::string(what)});
}

void Judge::fail_unfinished() {
  const std::string cause(execution_.cause);
  switch (execution_.ending) {
    case Ending::completed:
      fail_malformed("no record");
    case Ending::crashed:
      if (state_->traits.exhaustion == Exhaustion::fatal && !is_about_exhaustion(at_stake()) &&
          execution_.output.find(name_of(Outcome::out_of_memory)) != std::string_view::npos) {
        abandon("the target ran out of memory, which it does not survive");
      }
      fail({at_stake(), "crash", "the target died during this operation", "an outcome", cause, Verdict::crash});
    case Ending::hung:
      fail({at_stake(), "hang", "the target hung in this operation", "an outcome", cause, Verdict::timeout});
    case Ending::too_large:
      // Classes, stacks and buffers may rightly take any amount outside the heap.
      if (state_->traits.capabilities.has(Capability::heap_limit) && uses_only_the_heap(trace_)) {
        fail({"HEAP-14", "limit-ignored", "the process grew far past the limit of its heap",
              fmt::format("OutOfMemoryError by {} bytes", trace_.settings.max_heap_bytes()), "it " + cause});
      }
      break;
    case Ending::too_slow:
      break;
  }
  abandon("the target " + cause);
}

void Judge::fail_outcome(Outcome expected) {
  if (seen_.outcome == Outcome::out_of_memory) {
    judge_exhaustion(*this, {});
    abandon("an operation that allocates nothing ran out of memory, so its effect is unknown");
  }
  if (seen_.outcome == Outcome::stack_overflow && stack_may_be_full(*this, *operation_)) {
    abandon("an operation overflowed a stack that was nearly full, so its effect is unknown");
  }
  const bool about_slots = seen_.outcome == Outcome::inapplicable || expected == Outcome::inapplicable;
  fail({at_stake(), "wrong-outcome",
        about_slots ? "a slot holds an object of another class or length than it was given"
                    : "the operation ended in a way that is not allowed",
        std::string(name_of(expected)), describe_outcome()});
}

std::string Judge::describe_outcome() const {
  if (seen_.outcome == Outcome::other_throwable && !seen_.text.empty()) {
    return std::string(seen_.text);
  }
  return fmt::format("{}{}{}", name_of(seen_.outcome), seen_.text.empty() ? "" : ": ", seen_.text);
}

}  // namespace jmemcheck::model
