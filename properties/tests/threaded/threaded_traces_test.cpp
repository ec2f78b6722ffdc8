// Traces that are dense in threads, on each native preset. This is the program that ThreadSanitizer runs.

#include <gtest/gtest.h>

#include <algorithm>

#include "properties/generators/recipe.hpp"
#include "properties/runner/search.hpp"
#include "sut/targets/registry/native_targets.hpp"

// Cases run in a child process, whose exit status does not matter once they are done. So a race must end it at once.
extern "C" const char* __tsan_default_options() { return "halt_on_error=1"; }

namespace jmemcheck {
namespace {

// Every move that needs threads or monitors is made about once, among a few ordinary steps.
Trace threaded_case(std::uint64_t seed, const TargetTraits& traits) {
  generators::Recipe recipe{.slots = 8, .classes = 3, .steps = 32, .seed = seed};
  recipe.settings.set(Setting::max_heap, traits.least_heap_bytes);
  recipe.settings.set(Setting::max_thread_stacks, 64 * mib);
  for (const generators::Move& move : generators::all_moves()) {
    const bool is_threaded = move.needs.has(Capability::threads) || move.needs.has(Capability::monitors);
    if (is_threaded && move.per_case > 0 && traits.capabilities.has(move.needs)) {
      recipe.mix.push_back({&move, std::max(1, static_cast<int>(4 / move.per_case))});
    }
  }
  return generators::expand(recipe, traits);
}

TEST(ThreadedTraces, DoOnlyWhatTheModelAllows) {
  for (const NativePreset& preset : native_presets()) {
    SCOPED_TRACE(preset.name);
    const auto target = open_native_target(preset.name, {});
    const TargetTraits& traits = target->description().traits;
    std::vector<Trace> traces(12);
    for (std::uint64_t seed = 0; seed < traces.size(); ++seed) {
      traces[seed] = threaded_case(seed, traits);
    }
    Findings findings;
    target->execute(traces, [&](std::size_t index, const Execution& execution) {
      EXPECT_EQ(execution.ending, Ending::completed) << execution.cause << '\n' << execution.output;
      for (const Violation& violation : findings.record(index, traces[index], traits, execution).violations) {
        ADD_FAILURE() << violation.signature() << ": " << violation.summary << ", seed " << index;
      }
    });
    for (const Requirement requirement : {Requirement("PC-01"), Requirement("HEAP-01"), Requirement("OBJ-08")}) {
      EXPECT_GT(findings.tally.checks_of(requirement), 0) << requirement.id();
    }
  }
}

}  // namespace
}  // namespace jmemcheck
