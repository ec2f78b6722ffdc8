#include <gmock/gmock.h>

#include <set>

#include "model/contract/operations/objects.hpp"
#include "model/contract/text/trace_text.hpp"
#include "properties/generators/trace_generator.hpp"
#include "properties/runner/selection.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "sut/targets/registry/open_target.hpp"

namespace jmemcheck {
namespace {

TargetTraits native_traits() { return open_target("native")->description().traits; }

TEST(Generation, DependsOnTheSeedAndTheCaseNumberAlone) {
  const TraceGenerator one(native_traits(), select_requirements());
  const TraceGenerator other(native_traits(), select_requirements());
  const Trace fifth = one.generate(7, 5);
  EXPECT_NE(other.generate(7, 6), fifth);
  EXPECT_NE(other.generate(8, 5), fifth);
  EXPECT_EQ(other.generate(7, 5), fifth);
}

TEST(Generation, GivesTracesThatSurviveTheTextFormat) {
  const TraceGenerator generator(native_traits(), select_requirements());
  for (std::uint64_t number = 0; number < 60; ++number) {
    const Trace trace = generator.generate(1, number);
    ASSERT_EQ(parse_trace(format_trace(trace), "generated"), trace) << "case " << number;
  }
}

TEST(Generation, UsesOnlyWhatTheTargetCanDo) {
  TargetTraits traits = native_traits();
  traits.capabilities = {Capability::objects};
  const TraceGenerator generator(traits, select_requirements());
  for (std::uint64_t number = 0; number < 100; ++number) {
    ASSERT_THAT(generator.generate(1, number).needs().names(), ::testing::ElementsAre("objects")) << "case " << number;
  }
}

TEST(Generation, KeepsTheSettingsForAsManyCasesAsTheTargetAsks) {
  TargetTraits traits = native_traits();
  traits.cases_per_configuration = 4;
  const TraceGenerator generator(traits, select_requirements());
  std::set<std::int64_t> heaps;
  for (std::uint64_t first = 0; first < 60; first += 4) {
    const Settings settings = generator.generate(1, first).settings;
    EXPECT_EQ(generator.generate(1, first + 3).settings, settings);
    heaps.insert(settings.max_heap_bytes());
  }
  EXPECT_GT(heaps.size(), 2);
}

TEST(Shrinking, LeavesOnlyWhatTheFailureNeeds) {
  const Trace trace = parse_trace(R"(jmemcheck-trace 1
set tlab_size 1k
class C0 fields int
class C1 extends C0 cloneable fields long Object byte
new s9 C0
repeat 50 {
  drop s3
  grow_list s7 C1.f1 5000
}
collect_full
)",
                                  "t");
  const Trace shrunk = shrink(trace, default_shrink_budget, [](const Trace& candidate) {
    EXPECT_EQ(parse_trace(format_trace(candidate), "candidate"), candidate);
    return std::ranges::any_of(candidate.operations, [](const Operation& operation) {
      return operation.is<op::GrowList>() && operation.as<op::GrowList>().count.value >= 7;
    });
  });
  EXPECT_EQ(format_trace(shrunk),
            "jmemcheck-trace 1\nset max_heap 64m\nclass C0 fields Object\n\ngrow_list s0 C0.f0 7\n");
}

TEST(Shrinking, EndsWithItsBudget) {
  const Trace trace = TraceGenerator(native_traits(), select_requirements()).generate(1, 0);
  EXPECT_EQ(shrink(trace, std::chrono::milliseconds(0), [](const Trace&) { return true; }), trace);
}

}  // namespace
}  // namespace jmemcheck
