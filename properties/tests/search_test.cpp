#include "properties/runner/search.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "model/contract/text/trace_text.hpp"
#include "properties/runner/assessment.hpp"
#include "properties/runner/selection.hpp"

namespace jmemcheck {
namespace {

// Ends in the first step of each trace, in the way that a function says.
class EndingTarget final : public Target {
 public:
  using How = Ending (*)(const Trace&, bool is_patient);

  explicit EndingTarget(How how, bool is_patient = true) : how_(how), is_patient_(is_patient) {}

  const TargetDescription& description() const override { return description_; }

  void execute(std::span<const Trace> traces, const Receiver& receive) const override {
    for (std::size_t i = 0; i < traces.size(); ++i) {
      receive(i, {.ending = how_(traces[i], is_patient_)});
    }
  }

  std::unique_ptr<Target> impatient(std::chrono::milliseconds /*silence*/) const override {
    return std::make_unique<EndingTarget>(how_, false);
  }

 private:
  TargetDescription description_{.traits = {.capabilities = {Capability::objects}}};
  How how_;
  bool is_patient_;
};

bool allocates(const Trace& trace) { return trace.operations.front().info().name == "new_array"; }

// Two cases of one operation, then two of another.
Findings search_four_cases(EndingTarget::How how) {
  const auto make_case = [](std::uint64_t number) {
    return parse_trace(number < 2 ? "jmemcheck-trace 1\ncollect_full" : "jmemcheck-trace 1\nnew_array s0 int[] -1",
                       "a test");
  };
  return search(EndingTarget(how), {.make_case = make_case, .cases = 4}, [](const SearchProgress&) {});
}

TEST(Search, SitsOutOneHangOfEachSignatureAndNotesTheCasesOfTheRest) {
  const Findings findings = search_four_cases([](const Trace&, bool) { return Ending::hung; });
  EXPECT_EQ(findings.cases, 4);
  EXPECT_EQ(findings.by_signature.size(), 2);
  EXPECT_EQ(findings.by_signature.at("ARR-01 hang").count, 1);
  EXPECT_THAT(findings.by_signature.at("ARR-01 hang").case_numbers, testing::ElementsAre(2, 3));
}

TEST(Search, PassesNoRequirementWhoseHangWasNotJudged) {
  Findings findings = search_four_cases([](const Trace& trace, bool is_patient) {
    return allocates(trace) && is_patient ? Ending::too_slow : Ending::hung;
  });
  findings.tally.checks[Requirement("ARR-01").index()] = 1;
  const auto results =
      assess(findings, EndingTarget(nullptr).description().traits, select_requirements("ARR-01"), as_seen);
  EXPECT_EQ(results.at(0).verdict, Verdict::inconclusive);
  EXPECT_TRUE(results.at(0).is_suspect);
  EXPECT_THAT(results.at(0).reason, testing::HasSubstr("may have hung"));
}

TEST(Search, KeepsWhatAWorkerFoundBeforeItFailedOrDied) {
  const Findings failed = search_four_cases(
      [](const Trace& trace, bool) { return allocates(trace) ? throw std::bad_alloc() : Ending::crashed; });
  EXPECT_EQ(failed.cases, 2);
  EXPECT_THAT(failed.error, testing::HasSubstr("bad_alloc"));

  const Findings killed = search_four_cases([](const Trace& trace, bool) {
    if (allocates(trace)) {
      std::raise(SIGKILL);
    }
    return Ending::crashed;
  });
  EXPECT_EQ(killed.by_signature.size(), 1);
  EXPECT_THAT(killed.error, testing::HasSubstr("SIGKILL"));
}

}  // namespace
}  // namespace jmemcheck
