#include <gmock/gmock.h>

#include <random>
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

// Gives the text with a few bytes, words or lines changed, lost or repeated.
std::string damaged(std::string text, std::mt19937_64& random) {
  constexpr std::array<std::string_view, 12> scraps{"{", "}",   "\n", " ",    "-",  "[]",
                                                    "#", "s64", ".",  "\xff", "\r", "99999999999999999999"};
  for (auto wounds = 1 + random() % 3; wounds > 0 && !text.empty(); --wounds) {
    const std::size_t at = random() % text.size();
    switch (random() % 5) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.erase(at, random() % 40);
        break;
      case 2:
        text.insert(at, text.substr(random() % text.size(), random() % 40));
        break;
      case 3:
        text.insert(at, scraps.at(random() % scraps.size()));
        break;
      default:
        text.resize(at);
    }
  }
  return text;
}

TEST(DamagedTraces, AreRefusedWithTheirLineOrSurviveTheTextFormat) {
  TargetTraits traits = native_traits();
  traits.longest_case_steps = 16;
  const TraceGenerator generator(traits, select_requirements());
  std::mt19937_64 random(1);
  int refused = 0;
  int accepted = 0;
  for (std::uint64_t number = 0; number < 100; ++number) {
    const std::string text = format_trace(generator.generate(1, number));
    for (int round = 0; round < 30; ++round) {
      std::optional<Trace> trace;
      try {
        trace = parse_trace(damaged(text, random), "damaged");
      } catch (const TraceError& error) {
        ASSERT_THAT(error.what(), ::testing::ContainsRegex("^damaged:[0-9]+"));
        ++refused;
        continue;
      }
      ASSERT_EQ(parse_trace(format_trace(*trace), "written"), *trace);
      ++accepted;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_GT(accepted, 50);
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

TEST(Generation, PassesTheDirectLimitInEveryShortRun) {
  const TraceGenerator generator(native_traits(), select_requirements());
  const auto target = open_target("native");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    // Those of the 160 cases of a default run on a JVM in which the move is due.
    const std::vector<Trace> traces{generator.generate(seed, 25), generator.generate(seed, 75),
                                    generator.generate(seed, 125)};
    int refusals = 0;
    target->execute(traces, [&](std::size_t /*index*/, const Execution& execution) {
      std::span<const Word> stream = execution.observations;
      while (const auto seen = take_observation(stream)) {
        refusals += seen->outcome == Outcome::out_of_memory && seen->text.find("irect buffer") != seen->text.npos;
      }
    });
    EXPECT_GT(refusals, 0) << "seed " << seed;
  }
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
