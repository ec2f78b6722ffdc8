// What one operation costs in each stage of a case, by the case's length. Only ordinary moves are made, because the
// scenarios come so many to a case whatever its length.

#include <benchmark/benchmark.h>

#include "model/oracle/oracle.hpp"
#include "properties/generators/recipe.hpp"
#include "properties/runner/search.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck {
namespace {

// Every length gets about so many steps in all, so that none is timed on one trace that lies in the cache.
constexpr std::int64_t steps_per_batch = 1'000'000;

const Target& native() {
  static const std::unique_ptr<Target> target = open_native_target("default", {});
  return *target;
}

// With a heap that grows with the length, and is not large beside it.
Trace generate_case(std::int64_t steps, std::uint64_t seed) {
  const TargetTraits& traits = native().description().traits;
  generators::Recipe recipe{.slots = 16, .classes = 4, .steps = static_cast<int>(steps), .seed = seed};
  recipe.settings.set(Setting::max_heap, mib + 64 * steps);
  for (const generators::Move& move : generators::all_moves()) {
    if (move.share > 0 && traits.capabilities.has(move.needs)) {
      recipe.mix.push_back({&move, 4});
    }
  }
  return generators::expand(recipe, traits);
}

std::vector<Trace> generate_batch(std::int64_t steps) {
  std::vector<Trace> traces;
  while (std::ssize(traces) * steps < steps_per_batch) {
    traces.push_back(generate_case(steps, traces.size()));
  }
  return traces;
}

void count_operations(benchmark::State& state, std::span<const Trace> traces) {
  std::int64_t operations = 0;
  for (const Trace& trace : traces) {
    operations += std::ssize(trace.operations);
  }
  state.SetItemsProcessed(state.iterations() * operations);
}

void generate(benchmark::State& state) {
  std::vector<Trace> traces;
  for ([[maybe_unused]] const auto round : state) {
    traces = generate_batch(state.range(0));
  }
  count_operations(state, traces);
}

void execute(benchmark::State& state) {
  const std::vector<Trace> traces = generate_batch(state.range(0));
  const std::unique_ptr<Target> resident = native().resident();
  for ([[maybe_unused]] const auto round : state) {
    resident->execute(traces, [](std::size_t /*index*/, const Execution& /*execution*/) {});
  }
  count_operations(state, traces);
}

void judge(benchmark::State& state) {
  const std::vector<Trace> traces = generate_batch(state.range(0));
  std::vector<std::vector<Word>> observations;
  native().execute(traces, [&](std::size_t /*index*/, const Execution& execution) {
    observations.emplace_back(execution.observations.begin(), execution.observations.end());
  });
  Tally tally;
  for ([[maybe_unused]] const auto round : state) {
    for (std::size_t i = 0; i < traces.size(); ++i) {
      benchmark::DoNotOptimize(model::judge(traces[i], native().description().traits, {observations[i]}, tally));
    }
  }
  // A case that ended early counts only as far as it was judged.
  state.SetItemsProcessed(static_cast<std::int64_t>(tally.operations));
}

// All three, in a worker as `jmemcheck run` has it.
void search_whole(benchmark::State& state) {
  const std::int64_t steps = state.range(0);
  const SearchPlan plan{.make_case = [=](std::uint64_t number) { return generate_case(steps, number); },
                        .cases = static_cast<std::uint64_t>(8 * steps_per_batch / steps)};
  std::uint64_t operations = 0;
  for ([[maybe_unused]] const auto round : state) {
    operations += search(native(), plan, [](const SearchProgress&) {}).tally.operations;
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(operations));
}

void by_length(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(100)->Range(100, steps_per_batch)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(generate)->Apply(by_length);
BENCHMARK(execute)->Apply(by_length);
BENCHMARK(judge)->Apply(by_length);
BENCHMARK(search_whole)->Apply(by_length);

}  // namespace
}  // namespace jmemcheck
