#include "properties/runner/assessment.hpp"

#include <gmock/gmock.h>

#include "properties/runner/selection.hpp"

namespace jmemcheck {
namespace {

const TargetTraits objects_only{.capabilities = {Capability::objects}};

Findings with_sighting_of(Requirement requirement) {
  Findings findings;
  const Violation violation{requirement, "wrong-value", "\xff"};
  findings.by_signature[violation.signature()] = {5, {{3, violation}}};
  findings.tally.checks[requirement.index()] = 9;
  return findings;
}

Counterexample blaming_zeroing(const Sighting& sighting, const MayBlame& may_blame) {
  Counterexample example = unreduced(sighting);
  example.violation.requirement = "OBJ-01";
  return may_blame(example.violation) ? example : unreduced(sighting);
}

TEST(Assessment, PassesOnlyWhatWasChecked) {
  Findings findings;
  findings.tally.checks[Requirement("HEAP-02").index()] = 1;
  const auto results = assess(findings, objects_only, select_requirements("heap-02, OBJ-01,OBJ-09"), as_seen);
  EXPECT_EQ(results.at(0).verdict, Verdict::pass);
  EXPECT_EQ(results.at(1).verdict, Verdict::inconclusive);
  EXPECT_EQ(results.at(2).verdict, Verdict::unsupported);
  EXPECT_EQ(results.at(2).reason, "the target lacks the capability cloning");
}

TEST(Assessment, DoesNotPassARequirementWhoseFailuresCameDownToAnother) {
  const auto results =
      assess(with_sighting_of("HEAP-02"), objects_only, select_requirements("HEAP-02,OBJ-01"), blaming_zeroing);
  EXPECT_EQ(results.at(0).verdict, Verdict::inconclusive);
  EXPECT_TRUE(results.at(0).is_suspect);
  EXPECT_EQ(results.at(1).verdict, Verdict::fail);
  EXPECT_EQ(results.at(1).counterexamples.at(0).occurrences, 5);
  EXPECT_THAT(results.at(1).seen_as.at("OBJ-01 wrong-value"), testing::ElementsAre("HEAP-02 wrong-value"));
}

TEST(Assessment, KeepsAFailureWhoseCauseIsNotSelected) {
  const auto results =
      assess(with_sighting_of("HEAP-02"), objects_only, select_requirements("HEAP-02"), blaming_zeroing);
  EXPECT_EQ(results.at(0).verdict, Verdict::fail);
}

TEST(Findings, TravelBetweenProcessesAndAddUp) {
  Findings sum = Findings::deserialise(with_sighting_of("HEAP-02").serialise());
  sum.add(with_sighting_of("HEAP-02"));
  EXPECT_EQ(sum.tally.checks_of("HEAP-02"), 18);
  const Sightings& sightings = sum.by_signature.at("HEAP-02 wrong-value");
  EXPECT_EQ(sightings.count, 10);
  EXPECT_EQ(sightings.earliest.at(0).violation.summary, "\xff");
}

TEST(Selection, RefusesAPatternThatMatchesNothing) {
  EXPECT_EQ(select_requirements("ARR-*,arr-01").size(), 3);
  EXPECT_THROW(select_requirements("ARR-01,HEAP-99"), std::invalid_argument);
  EXPECT_THROW(select_requirements(" , "), std::invalid_argument);
}

TEST(Selection, EachProfileCountsOneMoreLevel) {
  EXPECT_TRUE(counts(Level::must, Profile::jvms));
  EXPECT_FALSE(counts(Level::should, Profile::jvms));
  EXPECT_TRUE(counts(Level::should, Profile::production));
  EXPECT_FALSE(counts(Level::hotspot, Profile::production));
  EXPECT_TRUE(counts(Level::hotspot, Profile::hotspot));
  EXPECT_TRUE(counts(Level::design, Profile::jvms));
}

}  // namespace
}  // namespace jmemcheck
