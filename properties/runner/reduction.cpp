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

// Calls nothing if the target refuses the trace's settings, as it may once they are simplified.
void judge_on(const Target& target, const Trace& trace,
              const std::function<void(const Judgement&, const Execution&)>& receive) {
  throw_if_interrupted();
  try {
    target.execute({&trace, 1}, [&](std::size_t /*index*/, const Execution& execution) {
      Tally uncounted;
      receive(model::judge(trace, target.description().traits, execution, uncounted), execution);
    });
  } catch (const TargetError&) {
    return;
  }
}

class Reduction {
 public:
  Reduction(const Target& target, Counterexample& best, std::chrono::milliseconds budget)
      : target_(target), best_(best), deadline_(Clock::now() + budget) {}

  void run() {
    const Accepts is_same = same_signature();
    const Trace cut = up_to(best_.trace, best_.violation.step);
    impatient_ = target_.impatient(patience_for(cut));
    if (adopt(*impatient_, cut, is_same)) {
      const Counterexample as_seen = best_;
      minimise(is_same);
      if (best_.violation.ends_case && best_.trace.operations.size() <= most_steps_for_new_blame) {
        find_first_cause();
      }
      rerun();
      if (best_.failed_reruns > 0) {
        return;
      }
      // Shrinking followed a fluke, such as a pause that it took for the hang.
      best_ = as_seen;
    }
    rerun();
  }

 private:
  Accepts same_signature() const {
    return [signature = best_.violation.signature()](const Violation& seen) { return seen.signature() == signature; };
  }

  // Candidates of a trace that damages the heap often hang, and each would cost the whole deadline. They get a few
  // times what the trace takes, with the dying that ends a crash but without a step that hangs.
  std::chrono::milliseconds patience_for(const Trace& trace) const {
    using namespace std::chrono_literals;
    const bool hangs = best_.violation.verdict == Verdict::timeout;
    const Trace timed =
        shrinking::filter_operations(trace, [&](std::size_t at) { return !hangs || at != best_.violation.step; });
    const Clock::time_point before = Clock::now();
    judge_on(*target_.impatient(hangs ? 1s : 20s), timed, [](const Judgement&, const Execution&) {});
    return std::chrono::ceil<std::chrono::milliseconds>(50ms + 4 * (Clock::now() - before));
  }

  // Damage to the heap often shows late and under another requirement, or as a crash. Looking at every object after
  // every step finds where it began, and from there any violation that ends the case will do.
  void find_first_cause() {
    const Accepts ends_case = [&](const Violation& violation) {
      return violation.ends_case &&
             (violation.verdict == Verdict::fail || violation.verdict == best_.violation.verdict);
    };
    if (Clock::now() < deadline_) {
      const Counterexample before = best_;
      if (adopt(*impatient_, watched(best_.trace), ends_case) && same_signature()(before.violation)) {
        best_ = before;
      }
      minimise(ends_case);
    }
  }

  void minimise(const Accepts& accepts) {
    const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(deadline_ - Clock::now());
    shrink(best_.trace, left, [&](const Trace& candidate) { return adopt(*impatient_, candidate, accepts); });
  }

  void rerun() {
    const int runs = best_.violation.verdict == Verdict::timeout ? 1 : 3;
    for (const Trace trace = best_.trace; best_.reruns < runs; ++best_.reruns) {
      best_.failed_reruns += adopt(target_, trace, same_signature()) ? 1 : 0;
    }
  }

  // Runs the trace, and makes it the best so far if it shows an acceptable violation.
  bool adopt(const Target& target, const Trace& trace, const Accepts& accepts) {
    bool adopted = false;
    judge_on(target, trace, [&](const Judgement& judgement, const Execution& execution) {
      if (const auto found = std::ranges::find_if(judgement.violations, accepts); found != judgement.violations.end()) {
        best_.violation = *found;
        best_.trace = trace;
        best_.output = found->verdict == Verdict::fail ? "" : execution.output;
        best_.observations = observations_to_keep(execution);
        adopted = true;
      }
    });
    return adopted;
  }

  const Target& target_;
  std::unique_ptr<Target> impatient_;
  Counterexample& best_;
  Clock::time_point deadline_;
};

}  // namespace

Counterexample unreduced(Sighting sighting) {
  const std::size_t steps = sighting.trace.operations.size();
  return {std::move(sighting.violation),   std::move(sighting.trace), std::move(sighting.output), steps, 0, 0, 0,
          std::move(sighting.observations)};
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
