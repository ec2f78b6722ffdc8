#include "stress/benchmarks/yardstick.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <string>

namespace jmemcheck::yardstick {
namespace {

using jmem::Kind;

constexpr std::size_t kHeapBytes = 256 * jmem::kMiB;
constexpr std::size_t kDirectBytes = 64 * jmem::kMiB;
constexpr int kWarmUpRounds = 2;
constexpr int kMeasuredRounds = 5;

const jmem::Class& define(jmem::Runtime& runtime, std::string_view name, std::initializer_list<Kind> fields) {
  return *runtime.classes().define({.name = name, .fields = fields}).value();
}

// As in the Java program, all rounds share one heap and the result is the median of the measured ones.
void measure(benchmark::State& state, Workload workload, std::int64_t java_checksum) {
  for ([[maybe_unused]] auto iteration : state) {
    const Vm vm;
    jmem::Thread thread(*vm.runtime);
    std::array<std::chrono::duration<double>, kWarmUpRounds + kMeasuredRounds> times;
    for (auto& time : times) {
      const auto start = std::chrono::steady_clock::now();
      const Round round = workload(vm, thread);
      time = round.measured.count() > 0 ? round.measured : std::chrono::steady_clock::now() - start;
      state.SetLabel(std::to_string(round.checksum));
      if (round.checksum != java_checksum) {
        state.SkipWithError(fmt::format("checksum {}, but Java's is {}", round.checksum, java_checksum).c_str());
        return;
      }
    }
    std::sort(times.begin() + kWarmUpRounds, times.end());
    state.SetIterationTime(times[kWarmUpRounds + kMeasuredRounds / 2].count());

    const jmem::CollectionCounts counts = vm.runtime->collection_counts();
    using Milliseconds = std::chrono::duration<double, std::milli>;
    state.counters["young_per_round"] = static_cast<double>(counts.young) / times.size();
    state.counters["full_per_round"] = static_cast<double>(counts.full) / times.size();
    state.counters["paused_ms_per_round"] = Milliseconds(counts.total_pause).count() / times.size();
    state.counters["longest_pause_ms"] = Milliseconds(counts.longest_pause).count();
  }
}

}  // namespace

Vm::Vm()
    : runtime(jmem::Runtime::create(
                  {.max_heap_bytes = kHeapBytes, .initial_heap_bytes = kHeapBytes, .max_direct_bytes = kDirectBytes})
                  .value()),
      node(define(*runtime, "Node", {Kind::kReference, Kind::kReference, Kind::kInt})),
      entry(define(*runtime, "Entry", {Kind::kReference, Kind::kLong})),
      nodes(*runtime->classes().array_of(node).value()),
      entries(*runtime->classes().array_of(entry).value()),
      bytes(*runtime->classes().array_of(Kind::kByte).value()),
      byte_arrays(*runtime->classes().array_of(bytes).value()) {}

bool add_workload(const char* name, Workload workload, std::int64_t java_checksum) noexcept {
  benchmark::RegisterBenchmark(fmt::format("yardstick/{}", name).c_str(), measure, workload, java_checksum)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
  return true;
}

}  // namespace jmemcheck::yardstick
