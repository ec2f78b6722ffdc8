#include "properties/runner/reduction.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "model/contract/operations/control.hpp"
#include "model/contract/text/trace_text.hpp"
#include "properties/generators/dice.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"

namespace jmemcheck {
namespace {

// Crashes in the first step of a trace, with a chance that depends on the trace. Otherwise it is too slow to be judged.
class FlakyTarget final : public Target {
 public:
  using Percent = std::int64_t (*)(const Trace&);

  FlakyTarget(TargetTraits traits, Percent percent, std::shared_ptr<generators::Dice> dice)
      : description_{.traits = traits}, percent_(percent), dice_(std::move(dice)) {}

  const TargetDescription& description() const override { return description_; }

  void execute(std::span<const Trace> traces, const Receiver& receive) const override {
    std::vector<Word> records;
    const bool crashes = dice_->below(100) < percent_(traces.front());
    receive(0, {records, crashes ? Ending::crashed : Ending::too_slow});
  }

  std::unique_ptr<Target> impatient(std::chrono::milliseconds /*silence*/) const override {
    return std::make_unique<FlakyTarget>(*this);
  }

 private:
  TargetDescription description_;
  Percent percent_;
  std::shared_ptr<generators::Dice> dice_;
};

// The mean chance of failing of what 40 reductions give. The steps lie in a loop, so that none is cut off at once.
std::int64_t percent_after_reducing(const std::string& steps, TargetTraits traits, FlakyTarget::Percent percent,
                                    std::size_t most_steps) {
  constexpr std::int64_t reductions = 40;
  const Trace trace = parse_trace("jmemcheck-trace 1\nrepeat 1 {\n" + steps + "}\n", "a test");
  std::int64_t sum = 0;
  for (std::int64_t seed = 0; seed < reductions; ++seed) {
    const FlakyTarget target(traits, percent, std::make_shared<generators::Dice>(seed));
    const Counterexample example =
        reduce(target, {0, {.requirement = "HEAP-02", .symptom = "crash", .verdict = Verdict::crash}, trace},
               default_shrink_budget);
    EXPECT_LE(example.trace.operations.size(), most_steps);
    sum += std::min<std::int64_t>(100, percent(example.trace));
  }
  return sum / reductions;
}

std::int64_t drops_in(const Trace& trace) {
  return std::ranges::count_if(trace.operations, [](const Operation& each) { return each.is<op::Drop>(); });
}

std::string drops(int count) {
  std::string steps;
  for (int i = 0; i < count; ++i) {
    steps += "drop s0\n";
  }
  return steps;
}

const TargetTraits with_compiler{.cases_per_configuration = 8, .hot_rounds = 1000};

TEST(Reduction, LeavesAWarmUpAsLongAsItWas) {
  const auto by_warmth = [](const Trace& trace) {
    const auto loop = std::ranges::find_if(trace.operations, [](const Operation& each) {
      return each.is<op::Repeat>() && each.body_size > 0 && each.operands[0] > 1;
    });
    return loop == trace.operations.end() ? 0 : loop->operands[0] / 100;
  };
  EXPECT_EQ(percent_after_reducing("repeat 10000 {\n" + drops(9) + "}\n", with_compiler, by_warmth, 2), 100);
}

TEST(Reduction, CutsACaseThatDoesNotRepeatAfterItsFailingStep) {
  const FlakyTarget target({}, [](const Trace&) { return std::int64_t{0}; }, std::make_shared<generators::Dice>(1));
  const Sighting sighting{
      0, {.requirement = "HEAP-02", .step = 2}, parse_trace("jmemcheck-trace 1\n" + drops(9), "a test")};
  for (const Counterexample& example : {reduce(target, sighting, default_shrink_budget), unreduced(sighting)}) {
    EXPECT_EQ(example.trace.operations.size(), 3);
    EXPECT_EQ(example.original_steps, 9);
  }
}

TEST(Reduction, LoopsTheEndOfACaseThatDoesNotRepeat) {
  const auto by_passes = [](const Trace& trace) -> std::int64_t {
    const bool loops = drops_in(trace) > 0 && trace.operations[0].is<op::Repeat>();
    return loops && trace.operations[0].operands[0] >= 100 ? 100 : 0;
  };
  const FlakyTarget target(with_compiler, by_passes, std::make_shared<generators::Dice>(1));
  const Violation crash{.requirement = "HEAP-02", .symptom = "crash", .verdict = Verdict::crash, .step = 999};
  const Counterexample example =
      reduce(target, {0, crash, parse_trace("jmemcheck-trace 1\n" + drops(1000), "a test")}, default_shrink_budget);
  EXPECT_EQ(example.trace.operations.size(), 2);
  EXPECT_EQ(example.failed_reruns, example.reruns);
}

TEST(Reduction, ConfirmsACaseUnreducedOnlyIfItFailsInTheSameWayAgain) {
  const FlakyTarget target(
      with_compiler, [](const Trace&) { return std::int64_t{100}; }, std::make_shared<generators::Dice>(1));
  const Trace trace = parse_trace("jmemcheck-trace 1\n" + drops(9), "a test");
  EXPECT_TRUE(confirm_unreduced(target, {0, {.requirement = "HEAP-02", .symptom = "crash", .ends_case = true}, trace}));
  EXPECT_FALSE(confirm_unreduced(target, {0, {.requirement = "OBJ-09", .symptom = "crash", .ends_case = true}, trace}));
}

TEST(Reduction, GoesBackToATraceThatRepeats) {
  const auto by_length = [](const Trace& trace) { return std::min<std::int64_t>(100, 10 * drops_in(trace)); };
  EXPECT_GE(percent_after_reducing(drops(64), with_compiler, by_length, 65), 85);
}

TEST(Reduction, PutsAShortRaceInALoop) {
  const auto by_tries = [](const Trace& trace) {
    const bool loops = !trace.operations.empty() && trace.operations[0].is<op::Repeat>();
    return 45 * drops_in(trace) * (loops ? trace.operations[0].operands[0] : 1);
  };
  EXPECT_GE(percent_after_reducing(drops(64), {}, by_tries, 65), 90);
}

// Sits out its deadline on any trace that drops a reference, and notes each deadline that it sat out.
class HangingTarget final : public Target {
 public:
  using Waits = std::vector<std::chrono::milliseconds>;

  HangingTarget(std::chrono::milliseconds silence, Waits& waits) : silence_(silence), waits_(waits) {}

  const TargetDescription& description() const override { return description_; }

  void execute(std::span<const Trace> traces, const Receiver& receive) const override {
    const bool hangs = drops_in(traces.front()) > 0;
    if (hangs) {
      std::this_thread::sleep_for(waits_.emplace_back(silence_));
    }
    receive(0, {.ending = hangs ? Ending::hung : Ending::too_slow});
  }

  std::unique_ptr<Target> impatient(std::chrono::milliseconds silence) const override {
    return std::make_unique<HangingTarget>(std::min(silence, silence_), waits_);
  }

 private:
  TargetDescription description_;
  std::chrono::milliseconds silence_;
  Waits& waits_;
};

TEST(Reduction, SitsOutTheWholeDeadlineOnceForAHangInsideABody) {
  constexpr std::chrono::milliseconds deadline(900);
  HangingTarget::Waits waits;
  const Trace trace = parse_trace("jmemcheck-trace 1\nrepeat 1 {\n" + drops(4) + "}\n", "a test");
  const Counterexample example = reduce(
      HangingTarget(deadline, waits),
      {0, {.requirement = "HEAP-02", .symptom = "hang", .verdict = Verdict::timeout}, trace}, default_shrink_budget);
  EXPECT_EQ(example.trace.operations.size(), 1);
  EXPECT_EQ(std::ranges::count(waits, deadline), 1);
}

}  // namespace
}  // namespace jmemcheck
