#include <gmock/gmock.h>

#include <set>

#include "model/contract/text/trace_text.hpp"
#include "properties/runner/selection.hpp"
#include "stress/scenarios/crossed_pressure.hpp"
#include "stress/scenarios/programme.hpp"
#include "sut/targets/registry/open_target.hpp"

namespace jmemcheck::stress {
namespace {

TEST(Programme, LeavesOutWhatTheTargetCannotDo) {
  TargetTraits traits = open_target("native")->description().traits;
  const std::size_t all = Programme(traits, select_requirements(), 1).cases().size();
  traits.capabilities = {Capability::objects, Capability::heap_limit};
  const Programme programme(traits, select_requirements(), 1);
  EXPECT_THAT(programme.cases().size(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(all)));
  for (const StressCase& each : programme.cases()) {
    EXPECT_TRUE(traits.capabilities.has(each.trace.needs()));
  }
}

TEST(StressCase, ReadsThePointsThatTheCaseReached) {
  const StressCase stress_case{{}, {{{.x = 1}, 1, 0.5}, {{.x = 2}, 2}}};
  const std::vector<Word> stream{RecordHeader{}.encode(), RecordHeader{Outcome::out_of_memory, true, 1, 1}.encode(), 7,
                                 'm'};
  const std::vector<Boundary> points = stress_case.read({stream, Ending::crashed});
  ASSERT_EQ(points.size(), 1);
  EXPECT_EQ(points[0].y, 3.5);
  EXPECT_EQ(points[0].error, "OutOfMemoryError");
  EXPECT_EQ(points[0].message, "m");
}

TEST(CrossedPressure, StartsWithEachKindOfPressure) {
  const CrossedPressure crossed(open_target("native")->description().traits, select_requirements());
  std::set<std::string_view> first_operations;
  for (std::uint64_t number = 0; number < 60; ++number) {
    first_operations.insert(crossed.generate(1, number).operations.at(0).info().name);
  }
  EXPECT_THAT(first_operations,
              ::testing::IsSupersetOf({"fill_heap", "fill_metadata", "fill_direct", "recurse", "with_company"}));
}

}  // namespace
}  // namespace jmemcheck::stress
