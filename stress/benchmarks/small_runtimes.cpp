// The fixed costs that a property run pays for each of its cases. The argument is the maximum heap size in KiB.
#include <benchmark/benchmark.h>

#include "jmem/jmem.hpp"

namespace jmemcheck {
namespace {

std::unique_ptr<jmem::Runtime> create_runtime(const benchmark::State& state) {
  return jmem::Runtime::create({.max_heap_bytes = state.range(0) * jmem::kKiB}).value();
}

jmem::Ref new_object(jmem::Thread& thread) {
  return thread.new_instance(thread.runtime().classes().object_class()).value();
}

void create_and_destroy(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(create_runtime(state));
}

void whole_life(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    const auto runtime = create_runtime(state);
    jmem::Thread thread(*runtime);
    const jmem::Local object(thread, new_object(thread));
    thread.collect(jmem::CollectionKind::kYoung);
    thread.collect(jmem::CollectionKind::kFull);
  }
}

template <jmem::CollectionKind kKind>
void collect_nearly_empty(benchmark::State& state) {
  const auto runtime = create_runtime(state);
  jmem::Thread thread(*runtime);
  jmem::RootBlock roots(*runtime, 64);
  for ([[maybe_unused]] auto iteration : state) {
    roots[0] = new_object(thread);
    thread.collect(kKind);
  }
}

void heap_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(256)->Arg(64 * 1024)->Arg(4096 * 1024)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(create_and_destroy)->Name("runtime/create")->Apply(heap_sizes);
BENCHMARK(whole_life)->Name("runtime/whole_life")->Apply(heap_sizes);
BENCHMARK(collect_nearly_empty<jmem::CollectionKind::kYoung>)->Name("runtime/young")->Apply(heap_sizes);
BENCHMARK(collect_nearly_empty<jmem::CollectionKind::kFull>)->Name("runtime/full")->Apply(heap_sizes);

}  // namespace
}  // namespace jmemcheck
