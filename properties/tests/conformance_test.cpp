// The properties themselves, on the targets that must conform and on those that must not.

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "model/contract/text/trace_text.hpp"
#include "properties/generators/trace_generator.hpp"
#include "properties/runner/assessment.hpp"
#include "properties/runner/fault_hunt.hpp"
#include "properties/runner/search.hpp"
#include "properties/runner/selection.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "sut/targets/registry/native_targets.hpp"
#include "sut/targets/registry/open_target.hpp"

namespace jmemcheck {

void showValue(const Trace& trace, std::ostream& stream) { stream << '\n' << format_trace(trace); }
void PrintTo(const PlantedFault& fault, std::ostream* stream) { *stream << fault.name; }

namespace {

std::string describe(const Violation& violation) {
  return violation.signature() + ": " + violation.summary + "; expected " + violation.expected + ", observed " +
         violation.observed;
}

Findings search_with_seed_one(const Target& target, SearchPlan plan) {
  const TraceGenerator generator(target.description().traits, select_requirements());
  plan.make_case = [&](std::uint64_t case_number) { return generator.generate(1, case_number); };
  return search(target, plan, [](const SearchProgress&) {});
}

std::string test_name(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace(identifier, '-', '_');
  return identifier;
}

RC_GTEST_PROP(NativeRuntime, DoesOnlyWhatTheModelAllows, ()) {
  static const auto target = open_target("native");
  const TargetTraits& traits = target->description().traits;
  const Trace trace = *TraceGenerator(traits, select_requirements()).gen();
  target->execute({&trace, 1}, [&](std::size_t, const Execution& execution) {
    for (const Violation& violation : Findings().record(0, trace, traits, execution).violations) {
      RC_FAIL(describe(violation));
    }
  });
}

class Preset : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Preset, PassesEveryRequirementThatItsCapabilitiesAllow) {
  const auto target = open_native_target(native_presets()[GetParam()].name, {});
  const TargetTraits& traits = target->description().traits;
  const Findings findings = search_with_seed_one(*target, {.cases = 512});
  EXPECT_EQ(findings.error, "");
  const auto shrunk = [&](const Sighting& sighting, const MayBlame& may_blame) {
    return reduce(*target, sighting, default_shrink_budget, may_blame);
  };
  for (const RequirementResult& result : assess(findings, traits, select_requirements(), shrunk)) {
    for (const Counterexample& example : result.counterexamples) {
      ADD_FAILURE() << describe(example.violation) << '\n' << format_trace(example.trace);
    }
    const CapabilitySet needs = catalogue_entry(result.requirement).needs;
    if (!needs.empty() && traits.capabilities.has(needs)) {
      EXPECT_EQ(name_of(result.verdict), "pass") << result.requirement.id() << ": " << result.reason;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Native, Preset, ::testing::Range<std::size_t>(0, native_presets().size()),
                         [](const auto& each) { return test_name(native_presets()[each.param].name); });

class Fault : public ::testing::TestWithParam<PlantedFault> {};

TEST_P(Fault, IsCaughtUnderItsRequirementAndShrunk) {
  const auto target = open_faulty_target(GetParam().name, hunt_deadlines);
  EXPECT_TRUE(hunt(*target, Requirement::named(GetParam().requirement), 1, 20).counterexample)
      << "no counterexample in 20 operations or fewer; see 'jmemcheck selftest --seed 1 " << GetParam().name << "'";
}

INSTANTIATE_TEST_SUITE_P(Planted, Fault, ::testing::ValuesIn(planted_faults().begin(), planted_faults().end()),
                         [](const auto& each) { return test_name(each.param.name); });

TEST(JvmOnPath, DoesOnlyWhatTheModelAllows) {
  const Findings findings = search_with_seed_one(*open_target("jvm"), {.cases = 16});
  EXPECT_EQ(findings.error, "");
  EXPECT_EQ(findings.cases, 16);
  EXPECT_GT(findings.tally.checks_of("HEAP-02"), 0);
  for (const auto& [signature, sightings] : findings.by_signature) {
    ADD_FAILURE() << describe(sightings.earliest.front().violation);
  }
}

}  // namespace
}  // namespace jmemcheck
