#include "properties/runner/reduction.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/oracle/oracle.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "properties/shrinking/simplifications.hpp"
#include "sut/targets/process/interruption.hpp"
#include "sut/targets/process/usage.hpp"

namespace jmemcheck {
namespace {

using Clock = std::chrono::steady_clock;
using Accepts = std::function<bool(const Violation&)>;

// Beyond this length a trace may well hold a second, unrelated fault.
constexpr std::size_t most_steps_for_new_blame = 64;

// One of this length can be read as it is, so a quick target spends only a part of its budget on polishing it.
constexpr std::size_t readable_steps = 20;
constexpr int polishing_fraction = 16;

// How often a trace is run again to see how well it repeats: the greater number while the time lasts.
constexpr int least_reruns = 3;
constexpr int most_reruns = 5;

std::chrono::microseconds processor_time() { return own_processor_time() + processor_time_of_ended_children(); }

// Cuts the trace after the step, or after the outermost body that holds it.
Trace up_to(const Trace& trace, std::size_t step) {
  const std::size_t end = end_of_outermost(trace.operations, step);
  return shrinking::filter_operations(trace, [end](std::size_t at) { return at < end; });
}

// The last outermost operations: as many as have at most so many steps, and at least one.
Trace ending_of(const Trace& trace, std::size_t steps) {
  const std::size_t size = trace.operations.size();
  std::size_t start = 0;
  while (size - start > steps && start + 1 + trace.operations[start].body_size < size) {
    start += 1 + trace.operations[start].body_size;
  }
  return shrinking::filter_operations(trace, [start](std::size_t at) { return at >= start; });
}

Counterexample cut_short(Counterexample example) {
  example.trace = up_to(example.trace, example.violation.step);
  return example;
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

// Gives nothing if that would pass a limit of traces, which the reader knows.
std::optional<Trace> repeated(Trace trace, std::int64_t times) {
  Operation loop = Operation::of(op::Repeat{{times}});
  loop.body_size = static_cast<std::uint32_t>(trace.operations.size());
  trace.operations.insert(trace.operations.begin(), loop);
  try {
    return parse_trace(format_trace(trace), "a counterexample");
  } catch (const TraceError&) {
    return std::nullopt;
  }
}

// One failure fewer may be chance, unless the other always failed.
bool repeats_as_well(const Counterexample& example, const Counterexample& other) {
  const int allowance = other.failed_reruns == other.reruns ? 0 : 1;
  return example.failed_reruns > 0 &&
         example.failed_reruns * other.reruns >= (other.failed_reruns - allowance) * example.reruns;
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
  Reduction(const Target& target, Counterexample& best, std::chrono::milliseconds budget, const MayBlame& may_blame)
      : target_(target), best_(best), budget_(budget), may_blame_(may_blame) {}

  void run() {
    const Accepts is_same = same_signature();
    const Trace cut = up_to(best_.trace, best_.violation.step);
    impatient_ = target_.impatient(hangs() ? patience_for_hang(cut) : std::chrono::seconds(20));
    const auto fails_again = [&] { return adopt(*impatient_, cut, is_same); };
    if (!fails_again() && (hangs() || !fails_again()) && !adopt_looped_ending(cut, is_same)) {
      rerun();
      // One that always fails whole, and never when cut, needs its later steps.
      if (best_.failed_reruns < best_.reruns) {
        best_ = cut_short(std::move(best_));
      }
      return;
    }
    if (!hangs()) {
      impatient_ = target_.impatient(patience_after(run_time_));
    }
    remember();
    minimise(is_same);
    if (best_.violation.ends_case && best_.trace.operations.size() <= most_steps_for_new_blame) {
      find_first_cause();
    }
    rerun();
    if (best_.failed_reruns < best_.reruns) {
      restore_repeatability();
    }
  }

 private:
  Accepts same_signature() const {
    return [signature = best_.violation.signature()](const Violation& seen) { return seen.signature() == signature; };
  }

  bool hangs() const { return best_.violation.verdict == Verdict::timeout; }
  bool is_quick() const { return target_.description().traits.is_quick(); }
  Clock::duration spent() const { return Clock::now() - start_; }

  // What is left of the budget, beside the time that the reruns will take. Polishing is measured in processor time, so
  // that a busy machine gives the same result, except for a hang, which takes none.
  std::chrono::milliseconds time_to_shrink() const {
    const bool is_polishing = is_quick() && best_.trace.operations.size() <= readable_steps;
    if (is_polishing && (hangs() ? spent() : processor_time() - work_at_start_) >= budget_ / polishing_fraction) {
      return {};
    }
    return std::chrono::duration_cast<std::chrono::milliseconds>(budget_ - spent() - least_reruns * run_time_);
  }

  // Candidates of a trace that damages the heap often hang, and each would cost the whole deadline. They get a few
  // times what the trace takes, with the dying that ends a crash but without a step that hangs.
  static std::chrono::milliseconds patience_after(Clock::duration run_time) {
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::milliseconds(50) + 4 * run_time);
  }

  std::chrono::milliseconds patience_for_hang(const Trace& trace) const {
    // The body of that step may be what hangs.
    const Trace timed = shrinking::filter_operations(trace, [&](std::size_t at) { return at < best_.violation.step; });
    const Clock::time_point before = Clock::now();
    judge_on(*target_.impatient(std::chrono::seconds(1)), timed, [](const Judgement&, const Execution&) {});
    return patience_after(Clock::now() - before);
  }

  // A race that one pass seldom meets usually lies in the last scenario, and many passes over that alone do meet it.
  bool adopt_looped_ending(const Trace& trace, const Accepts& accepts) {
    constexpr std::size_t scenario_steps = 64;
    const Trace ending = ending_of(trace, scenario_steps);
    const Clock::time_point start = Clock::now();
    for (const std::int64_t times : {4, 32, 256}) {
      const std::optional<Trace> looped = repeated(ending, times);
      // Each try takes eight times as long as the one before.
      if (!looped || 16 * (Clock::now() - start) > budget_) {
        break;
      }
      if (adopt(*impatient_, *looped, accepts)) {
        return true;
      }
    }
    return false;
  }

  // Damage to the heap often shows late and under another requirement, or as a crash. Looking at every object after
  // every step finds where it began, and from there any violation that ends the case will do.
  void find_first_cause() {
    const Accepts ends_case = [&](const Violation& violation) {
      return violation.ends_case &&
             (violation.verdict == Verdict::fail || violation.verdict == best_.violation.verdict);
    };
    if (spent() >= budget_) {
      return;
    }
    const Counterexample before = best_;
    const Accepts is_same = same_signature();
    const auto is_refused = [&](const Counterexample& each) {
      return !is_same(each.violation) && !may_blame_(each.violation);
    };
    const auto withdraw_refused_blame = [&] {
      std::erase_if(milestones_, is_refused);
      if (is_refused(best_)) {
        best_ = before;
      }
    };
    try {
      if (adopt(*impatient_, watched(best_.trace), ends_case) && is_same(best_.violation)) {
        best_ = before;
      } else if (!is_same(best_.violation)) {
        // The work on the new trace has yet to be done.
        work_at_start_ = std::max(work_at_start_, processor_time() - budget_ / polishing_fraction / 2);
      }
      minimise(ends_case);
    } catch (const Interrupted&) {
      withdraw_refused_blame();
      throw;
    }
    withdraw_refused_blame();
  }

  void minimise(const Accepts& accepts) {
    const auto still_fails = [&](const Trace& candidate) {
      const bool fails = time_to_shrink().count() > 0 && adopt(*impatient_, candidate, accepts);
      if (fails) {
        remember();
      }
      return fails;
    };
    shrink(best_.trace, time_to_shrink(), still_fails,
           target_.description().traits.hot_rounds > 1 ? shrinking::Amounts::kept : shrinking::Amounts::searched);
  }

  // Keeps the first trace, and a few from all along the way.
  void remember() {
    constexpr std::size_t most_milestones = 16;
    if (milestones_.size() == most_milestones) {
      std::erase_if(milestones_, [n = 0](const Counterexample&) mutable { return n++ % 2 == 1; });
    }
    milestones_.push_back(best_);
  }

  void rerun() {
    const Trace trace = best_.trace;
    best_.reruns = best_.failed_reruns = 0;
    const auto runs = [&] { return hangs() ? 1 : spent() + run_time_ < budget_ ? most_reruns : least_reruns; };
    for (; best_.reruns < runs(); ++best_.reruns) {
      best_.failed_reruns += adopt(target_, trace, same_signature()) ? 1 : 0;
    }
  }

  Counterexample measured(Counterexample example) {
    best_ = std::move(example);
    rerun();
    return best_;
  }

  // Shrinking takes any candidate that fails once, so it drifts to traces that barely do, or follows a fluke such as a
  // pause that it took for the hang. A loop around the short trace may make up for that. Otherwise the answer is the
  // shortest trace on the way that repeats about as well as the first.
  void restore_repeatability() {
    const Counterexample shortest = best_;
    const Counterexample first = measured(milestones_.front());
    if (repeats_as_well(shortest, first) || first.failed_reruns == 0) {
      best_ = shortest.failed_reruns > 0 ? shortest : first;
      return;
    }
    const auto has_time_for = [&](std::int64_t runs) { return spent() + runs * run_time_ < budget_ * 5 / 4; };
    for (const std::int64_t times : {8, 64, 512}) {
      Counterexample looped = shortest;
      const std::optional<Trace> trace = repeated(shortest.trace, times);
      if (trace && shortest.failed_reruns > 0 && is_quick() && has_time_for(times)) {
        looped.trace = *trace;
        if (repeats_as_well(measured(std::move(looped)), first)) {
          return;
        }
      }
    }
    Counterexample chosen = first;
    for (std::size_t good = 0, bad = milestones_.size() - 1;
         !hangs() && good + 1 < bad && has_time_for(least_reruns);) {
      const std::size_t middle = (good + bad) / 2;
      if (repeats_as_well(measured(milestones_[middle]), first)) {
        chosen = best_;
        good = middle;
      } else {
        bad = middle;
      }
    }
    best_ = std::move(chosen);
  }

  // Runs the trace, and makes it the best so far if it shows an acceptable violation.
  bool adopt(const Target& target, const Trace& trace, const Accepts& accepts) {
    bool adopted = false;
    const Clock::time_point before = Clock::now();
    judge_on(target, trace, [&](const Judgement& judgement, const Execution& execution) {
      if (const auto found = std::ranges::find_if(judgement.violations, accepts); found != judgement.violations.end()) {
        best_.violation = *found;
        best_.trace = trace;
        best_.output = found->verdict == Verdict::fail ? "" : execution.output;
        best_.observations = observations_to_keep(execution);
        adopted = true;
      }
    });
    if (adopted) {
      run_time_ = Clock::now() - before;
    }
    return adopted;
  }

  const Target& target_;
  std::unique_ptr<Target> impatient_;
  Counterexample& best_;
  std::chrono::milliseconds budget_;
  const MayBlame& may_blame_;
  Clock::time_point start_ = Clock::now();
  std::chrono::microseconds work_at_start_ = processor_time();
  // Of the last run that failed.
  Clock::duration run_time_{};
  // Traces that failed, from the first to the shortest.
  std::vector<Counterexample> milestones_;
};

Counterexample whole_case(Sighting sighting) {
  const std::size_t steps = sighting.trace.operations.size();
  return {std::move(sighting.violation),   std::move(sighting.trace), std::move(sighting.output), steps, 0, 0, 0,
          std::move(sighting.observations)};
}

}  // namespace

Counterexample unreduced(Sighting sighting) { return cut_short(whole_case(std::move(sighting))); }

Counterexample reduce(const Target& target, Sighting sighting, std::chrono::milliseconds budget,
                      const MayBlame& may_blame) {
  Counterexample best = whole_case(std::move(sighting));
  try {
    Reduction(target, best, budget, may_blame).run();
  } catch (const Interrupted&) {
    return cut_short(std::move(best));
  }
  return best;
}

std::optional<Counterexample> confirm_unreduced(const Target& target, const Sighting& sighting) {
  if (target.description().traits.is_quick()) {
    return std::nullopt;
  }
  Counterexample example = unreduced(sighting);
  example.reruns = 1;
  judge_on(target, example.violation.ends_case ? watched(example.trace) : example.trace,
           [&](const Judgement& judgement, const Execution&) {
             example.failed_reruns = static_cast<int>(
                 std::ranges::count(judgement.violations, example.violation.signature(), &Violation::signature));
           });
  return example.failed_reruns > 0 ? std::optional(std::move(example)) : std::nullopt;
}

}  // namespace jmemcheck
