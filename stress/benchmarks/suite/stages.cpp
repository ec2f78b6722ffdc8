// What one operation costs in each stage of a case, by the case's length. Only ordinary moves are made, because the
// scenarios come so many to a case whatever its length.

#include <benchmark/benchmark.h>

#include "model/oracle/oracle.hpp"
#include "properties/generators/recipe.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck {
namespace {

// Every length gets about so many steps in all, so that none is timed on one trace that lies in the cache.
constexpr std::int64_t steps_per_batch = 1'000'000;

const Target& native() {
  static const std::unique_ptr<Target> target = open_native_target("default", {});
  return *target;
}

std::vector<Trace> generate_batch(std::int64_t steps) {
  const TargetTraits& traits = native().description().traits;
  generators::Recipe recipe{.slots = 16, .classes = 4, .steps = static_cast<int>(steps)};
  recipe.settings.set(Setting::max_heap, 64 * mib);
  for (const generators::Move& move : generators::all_moves()) {
    if (move.share > 0 && traits.capabilities.has(move.needs)) {
      recipe.mix.push_back({&move, 4});
    }
  }
  std::vector<Trace> traces;
  for (; std::ssize(traces) * steps < steps_per_batch; ++recipe.seed) {
    traces.push_back(generators::expand(recipe, traits));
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
  for ([[maybe_unused]] const auto round : state) {
    native().execute(traces, [](std::size_t /*index*/, const Execution& /*execution*/) {});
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

void by_length(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(100)->Range(100, steps_per_batch)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(generate)->Apply(by_length);
BENCHMARK(execute)->Apply(by_length);
BENCHMARK(judge)->Apply(by_length);

}  // namespace
}  // namespace jmemcheck
