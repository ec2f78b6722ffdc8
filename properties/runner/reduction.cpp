#include "properties/runner/reduction.hpp"

#include <algorithm>
#include <set>

#include "model/contract/operations/objects.hpp"
#include "model/oracle/oracle.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "properties/shrinking/simplifications.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck {
namespace {

using Clock = std::chrono::steady_clock;
using Accepts = std::function<bool(const Violation&)>;

// Beyond this length a trace may well hold a second, unrelated fault.
constexpr std::size_t most_steps_for_new_blame = 64;

// Cuts the trace after the step, or after the outermost body that holds it.
Trace up_to(const Trace& trace, std::size_t step) {
  std::size_t end = 0;
  while (end <= step && end < trace.operations.size()) {
    end += 1 + trace.operations[end].body_size;
  }
  return shrinking::filter_operations(trace, [end](std::size_t at) { return at < end; });
}

// The same trace, with every slot in use inspected after each outermost operation.
Trace watched(const Trace& trace) {
  Trace result = trace;
  result.operations.clear();
  std::set<std::int64_t> slots;
  for_each_outermost(trace.operations, [&](const Operation& outermost) {
    for (const Operation& operation : std::span(&outermost, 1 + outermost.body_size)) {
      result.operations.push_back(operation);
      for (std::size_t i = 0; i < operation.info().operands.size(); ++i) {
        if (operation.info().operands[i].kind == OperandKind::slot) {
          slots.insert(operation.operands[i]);
        }
      }
    }
    for (const std::int64_t slot : slots) {
      result.operations.push_back(Operation::of(op::Inspect{{slot}, {8}}));
    }
  });
  return result;
}

class Reduction {
 public:
  Reduction(const Target& target, Counterexample& best, std::chrono::milliseconds budget)
      : target_(target), best_(best), deadline_(Clock::now() + budget) {}

  void run() {
    const std::string signature = best_.violation.signature();
    const Accepts is_same = [&](const Violation& violation) { return violation.signature() == signature; };
    if (!adopt(up_to(best_.trace, best_.violation.step), is_same)) {
      ++best_.reruns;
    } else {
      minimise(is_same);
      if (best_.violation.ends_case && best_.trace.operations.size() <= most_steps_for_new_blame) {
        find_first_cause();
      }
    }
    rerun();
  }

 private:
  // Damage to the heap often shows late and under another requirement, or as a crash. Looking at every object after
  // every step finds where it began, and from there any violation that ends the case will do.
  void find_first_cause() {
    const Accepts ends_case = [&](const Violation& violation) {
      return violation.ends_case &&
             (violation.verdict == Verdict::fail || violation.verdict == best_.violation.verdict);
    };
    if (Clock::now() < deadline_) {
      const Counterexample before = best_;
      if (adopt(watched(best_.trace), ends_case) && best_.violation.signature() == before.violation.signature()) {
        best_ = before;
      }
      minimise(ends_case);
    }
  }

  void minimise(const Accepts& accepts) {
    const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(deadline_ - Clock::now());
    shrink(best_.trace, left, [&](const Trace& candidate) { return adopt(candidate, accepts); });
  }

  void rerun() {
    const std::string signature = best_.violation.signature();
    const int runs = best_.violation.verdict == Verdict::timeout ? 1 : 3;
    for (; best_.reruns < runs; ++best_.reruns) {
      const Trace trace = best_.trace;
      best_.failed_reruns += adopt(trace, [&](const Violation& seen) { return seen.signature() == signature; }) ? 1 : 0;
    }
  }

  // Runs the trace, and makes it the best so far if it shows an acceptable violation.
  bool adopt(const Trace& trace, const Accepts& accepts) {
    throw_if_interrupted();
    bool adopted = false;
    const auto receive = [&](std::size_t /*index*/, const Execution& execution) {
      Tally uncounted;
      const Judgement judgement = model::judge(trace, target_.description().traits, execution, uncounted);
      if (const auto found = std::ranges::find_if(judgement.violations, accepts); found != judgement.violations.end()) {
        best_.violation = *found;
        best_.trace = trace;
        best_.output = found->verdict == Verdict::fail ? "" : execution.output;
        adopted = true;
      }
    };
    try {
      target_.execute({&trace, 1}, receive);
    } catch (const TargetError&) {
      return false;  // The target refuses the simpler settings.
    }
    return adopted;
  }

  const Target& target_;
  Counterexample& best_;
  Clock::time_point deadline_;
};

}  // namespace

Counterexample unreduced(Sighting sighting) {
  const std::size_t steps = sighting.trace.operations.size();
  return {std::move(sighting.violation), std::move(sighting.trace), std::move(sighting.output), steps};
}

Counterexample reduce(const Target& target, Sighting sighting, std::chrono::milliseconds budget) {
  Counterexample best = unreduced(std::move(sighting));
  try {
    Reduction(target, best, budget).run();
  } catch (const Interrupted&) {
    return best;
  }
  return best;
}

}  // namespace jmemcheck
