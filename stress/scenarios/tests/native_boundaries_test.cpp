// Where the areas of the native runtime end, in each preset.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>
#include <map>
#include <utility>

#include "properties/runner/search.hpp"
#include "properties/runner/selection.hpp"
#include "stress/scenarios/programme.hpp"
#include "stress/scenarios/tour.hpp"
#include "sut/targets/process/child_process.hpp"
#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck::stress {
namespace {

using Plot = std::map<double, Boundary>;

// Runs the cases that give points to the plots whose titles start so. None of them may fail.
std::map<std::string, Plot> plots_of(std::string_view preset, const std::vector<std::string_view>& titles) {
  const auto target = open_native_target(preset, {});
  std::vector<StressCase> cases = Programme(target->description().traits, select_requirements(), 1).cases();
  std::erase_if(cases, [&](const StressCase& each) {
    return each.readings.empty() || std::ranges::none_of(titles, [&](std::string_view title) {
             return each.readings.front().point.scenario.starts_with(title);
           });
  });
  const Findings findings = search(
      *target,
      {.make_case = [&](std::uint64_t number) { return cases[number].trace; },
       .cases = cases.size(),
       .measure = [&](std::uint64_t number, const Execution& execution) { return cases[number].read(execution); }},
      [](const SearchProgress&) {});
  EXPECT_THAT(findings.by_signature, ::testing::IsEmpty());
  EXPECT_THAT(findings.abandoned, ::testing::IsEmpty());
  std::map<std::string, Plot> plots;
  for (const Boundary& point : findings.boundaries) {
    plots[point.scenario][point.x] = point;
  }
  return plots;
}

void expect_again(const Plot& first, const Plot& second, std::string_view error) {
  EXPECT_GE(first.size(), 3);
  for (const auto& [limit, point] : first) {
    EXPECT_EQ(point.error, error) << point.scenario << " at " << limit;
    EXPECT_EQ(second.at(limit).y, point.y) << point.scenario << " at " << limit;
  }
}

class Boundaries : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Boundaries, AreExact) {
  auto plots = plots_of(native_presets()[GetParam()].name, {"Stack depth", "Classes of 512", "Direct memory"});

  // Frames have one size, and as many fit as the limit has room for.
  const Plot& stack = plots["Stack depth"];
  expect_again(stack, plots["Stack depth after an overflow"], "StackOverflowError");
  const double frame_bytes = std::floor(stack.rbegin()->first / stack.rbegin()->second.y);
  for (const auto& [limit, point] : stack) {
    EXPECT_EQ(point.y, std::floor(limit / frame_bytes)) << limit;
  }

  // Each byte of the limit holds as much as any other, to within the chunk that a loader takes at once.
  const Plot& metadata = plots["Classes of 512 constants"];
  expect_again(metadata, plots["Classes of 512 constants, after release"], "OutOfMemoryError");
  const double classes_per_byte = metadata.rbegin()->second.y / metadata.rbegin()->first;
  for (const auto& [limit, point] : metadata) {
    EXPECT_NEAR(point.y, limit * classes_per_byte, 8) << limit;
  }

  // The model has seen to it that not one more byte fitted.
  const Plot& direct = plots["Direct memory capacity"];
  expect_again(direct, plots["Direct memory capacity after release"], "OutOfMemoryError");
  for (const auto& [limit, point] : direct) {
    EXPECT_EQ(point.y, limit);
  }
}

INSTANTIATE_TEST_SUITE_P(Native, Boundaries, ::testing::Range<std::size_t>(0, native_presets().size()));

TEST(NativeHeap, HoldsLiveObjectsOfAnySizeUpTo95PercentOfItsLimit) {
  auto plots = plots_of("default", {"Usable heap"});
  EXPECT_EQ(plots["Usable heap"].begin()->first, 16);
  EXPECT_GT(plots["Usable heap"].rbegin()->first, 4 * mib);
  for (const char* title : {"Usable heap", "Usable heap after release"}) {
    for (const auto& [object_bytes, point] : plots[title]) {
      EXPECT_GE(point.y, 95) << title << " in objects of " << object_bytes;
    }
  }
}

TEST(NativeCapacity, ComesBackAfterRelease) {
  auto plots = plots_of("default", {"Heap capacity", "Thread count", "Stack depth through", "Stack depth by"});
  for (const std::string title : {"Heap capacity", "Thread count"}) {
    expect_again(plots[title], plots[title + " after release"], "OutOfMemoryError");
  }
  for (const std::string title : {"Stack depth through native frames", "Stack depth by frame size"}) {
    expect_again(plots[title], plots[title + " after an overflow"], "StackOverflowError");
  }
}

TEST(GrowableStack, RunsOutOfMemoryAtItsBudget) {
  auto plots = plots_of("growable-stack", {"Depth of a growable stack"});
  for (const char* title : {"Depth of a growable stack", "Depth of a growable stack, on a later thread"}) {
    EXPECT_GE(plots[title].size(), 3) << title;
    double smaller_depth = 0;
    for (const auto& [budget, point] : plots[title]) {
      EXPECT_EQ(point.error, "OutOfMemoryError");
      EXPECT_GT(point.y, 1.9 * std::exchange(smaller_depth, point.y)) << title << " at " << budget;
    }
  }
}

// The peak of a process that takes so many tours with exhaustion in between, without the records that it writes.
std::int64_t peak_bytes_over(std::int64_t rounds) {
  const auto target = open_native_target("default", {.whole_case = std::chrono::minutes(10)});
  const TargetTraits& traits = target->description().traits;
  const Trace trace =
      trace_for(traits, fmt::format("{}{}{}repeat {} {{\n{}{}release_ballast\n{}release_metadata\n}}\n",
                                    Programme::heap_of(mib), limit_metadata(traits, mib), tour_declarations(traits),
                                    rounds, tour(traits), fill_heap(traits, mib, kib), fill_metadata(traits, mib, 4)))
          .value_or(Trace{});
  // The system keeps one peak for all the children that a process has had.
  const SharedMemory<std::int64_t> peak;
  ChildProcess([&] {
    target->execute({&trace, 1}, [&](std::size_t /*index*/, const Execution& execution) {
      rusage usage{};
      getrusage(RUSAGE_CHILDREN, &usage);
      if (execution.ending == Ending::completed) {
        *peak = usage.ru_maxrss * kib - static_cast<std::int64_t>(execution.observations.size_bytes());
      }
    });
    return 0;
  }).wait();
  return *peak;
}

TEST(NativeSoak, TakesNoMoreMemoryAsItGoesOn) {
  const std::int64_t at_first = peak_bytes_over(20);
  EXPECT_GT(at_first, mib);
  EXPECT_NEAR(peak_bytes_over(220), at_first, 3 * mib);
}

}  // namespace
}  // namespace jmemcheck::stress
