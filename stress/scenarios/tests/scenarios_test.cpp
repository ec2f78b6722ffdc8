#include <gmock/gmock.h>

#include <set>

#include "model/contract/text/trace_text.hpp"
#include "properties/runner/selection.hpp"
#include "stress/scenarios/crossed_pressure.hpp"
#include "stress/scenarios/programme.hpp"
#include "stress/scenarios/tour.hpp"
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

TEST(Programme, FitsItsScenariosToTheHeapsThatTheTargetTakes) {
  TargetTraits traits = open_target("native")->description().traits;
  for (const auto& [least, ceiling] : {std::pair{256 * kib, mib}, {3 * mib, 12 * mib}, {16 * mib, 16 * mib}}) {
    traits.least_heap_bytes = least;
    traits.greatest_heap_bytes = traits.heap_ceiling_bytes = ceiling;
    const auto is_taken = ::testing::AllOf(::testing::Ge(least), ::testing::Le(ceiling));
    const Programme programme(traits, select_requirements(), 1);
    std::set<std::string_view> operations;
    for (const StressCase& each : programme.cases()) {
      EXPECT_THAT(each.trace.settings.max_heap_bytes(), is_taken);
      for (const Operation& operation : each.trace.operations) {
        operations.insert(operation.info().name);
      }
    }
    EXPECT_THAT(operations, ::testing::IsSupersetOf({"fill_heap", "fill_metadata", "fill_direct", "recurse"}));
    for (const Requirement requirement : {Requirement("REF-03"), Requirement("HEAP-14"), Requirement("CP-06")}) {
      EXPECT_FALSE(Programme(traits, {&requirement, 1}, 1).cases().empty());
    }
    const CrossedPressure crossed(traits, select_requirements());
    for (std::uint64_t number = 0; number < 10; ++number) {
      EXPECT_THAT(crossed.generate(1, number).settings.max_heap_bytes(), is_taken);
    }
  }
}

TEST(Programme, ReachesABoundaryOfEveryAreaEarly) {
  const Programme programme(open_target("native")->description().traits, select_requirements(), 1);
  std::set<std::string> plots;
  for (const StressCase& each : std::span(programme.cases()).first(programme.cases().size() / 2)) {
    for (const Reading& reading : each.readings) {
      plots.insert(reading.point.scenario);
    }
  }
  EXPECT_THAT(plots, ::testing::IsSupersetOf({"Heap capacity", "Usable heap", "Stack depth", "Thread count",
                                              "Classes of 512 constants", "Direct memory capacity",
                                              "Retained interned strings of 200 characters", "Length of a long[]"}));
}

TEST(Programme, ExhaustsEachAreaHotAndInCompany) {
  TargetTraits traits = open_target("native")->description().traits;
  traits.capabilities.add(Capability::class_space_limit);
  const Programme cold(traits, select_requirements(), 1);
  traits.hot_rounds = 30'000;
  const Programme hot(traits, select_requirements(), 1);
  std::vector<std::string> warmed_up;
  std::vector<std::string> in_company;
  for (std::size_t number = 0; number < hot.cases().size(); ++number) {
    const std::string text = format_trace(hot.cases()[number].trace);
    if (text != format_trace(cold.cases().at(number).trace)) {
      warmed_up.push_back(text);
    }
    // A tour has every operation, but exhausts nothing with it.
    if (text.find("with_company") != std::string::npos && text.find("race_to_intern") == std::string::npos) {
      in_company.push_back(text);
    }
  }
  for (const char* fill : {"fill_heap", "fill_metadata", "fill_direct", "flood_interned"}) {
    EXPECT_THAT(warmed_up, ::testing::Contains(::testing::HasSubstr(fill)));
    EXPECT_THAT(in_company, ::testing::Contains(::testing::HasSubstr(fill)));
  }
  for (const char* limit : {"set class_space", "set max_thread_stacks"}) {
    EXPECT_THAT(in_company, ::testing::Contains(::testing::HasSubstr(limit)));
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

TEST(StressCase, ReadsHowARecursionAndARequestEnded) {
  const StressCase stress_case{
      {}, {{{}, 0, 1, Reading::recursion}, {{}, 1, 9, Reading::request}, {{}, 2, 9, Reading::request}}};
  const std::vector<Word> stream{RecordHeader{.value_words = 2}.encode(), 70,
                                 static_cast<Word>(Outcome::stack_overflow), RecordHeader{}.encode(),
                                 RecordHeader{Outcome::out_of_memory}.encode()};
  const auto point = [](double y, const char* error) {
    return ::testing::AllOf(::testing::Field(&Boundary::y, y), ::testing::Field(&Boundary::error, error));
  };
  EXPECT_THAT(stress_case.read({stream}),
              ::testing::ElementsAre(point(70, "StackOverflowError"), point(9, ""), point(0, "OutOfMemoryError")));
}

TEST(Tour, TakesEveryOperationThatIsNoPressureItself) {
  const TargetTraits traits = open_target("native:free-list")->description().traits;
  std::set<std::string_view> missing;
  for (const OperationInfo& info : operation_table()) {
    missing.insert(info.name);
  }
  const Trace trace = trace_for(traits, tour_declarations(traits) + tour(traits)).value_or(Trace{});
  for (const Operation& operation : trace.operations) {
    missing.erase(operation.info().name);
  }
  // The others fill an area, start another process, or load much into a VM that has no room for it.
  EXPECT_THAT(missing, ::testing::UnorderedElementsAre("repeat", "fill_heap", "release_ballast", "fill_direct",
                                                       "release_direct", "fill_metadata", "release_metadata",
                                                       "heat_code", "exhaust_and_dump", "measure", "start_vm"));
}

TEST(CrossedPressure, StartsWithEachKindOfPressure) {
  const CrossedPressure crossed(open_target("native")->description().traits, select_requirements());
  std::set<std::string_view> first_operations;
  for (std::uint64_t number = 0; number < 120; ++number) {
    first_operations.insert(crossed.generate(1, number).operations.at(0).info().name);
  }
  EXPECT_THAT(first_operations,
              ::testing::IsSupersetOf({"fill_heap", "fill_metadata", "fill_direct", "recurse", "with_company",
                                       "with_loading_company", "with_interning_company", "with_native_company"}));
}

}  // namespace
}  // namespace jmemcheck::stress
