// How collections grow with the heap. The argument is the size of the live data in MiB, in a heap a quarter larger.
#include <benchmark/benchmark.h>

#include "jmem/jmem.hpp"
#include "stress/benchmarks/yardstick/harness.hpp"

namespace jmemcheck {
namespace {

// A table of old objects of 64 bytes, each of which refers to the one made before it and to a random one.
struct FilledHeap {
  using Cell = jmem::FixedClass<jmem::Kind::kReference, jmem::Kind::kReference, jmem::Kind::kLong, jmem::Kind::kLong,
                                jmem::Kind::kLong, jmem::Kind::kLong, jmem::Kind::kLong, jmem::Kind::kLong>;

  static constexpr std::int32_t kLoners = 64;  // the first ones, which only the table refers to

  explicit FilledHeap(std::size_t live_bytes, bool use_free_lists = false)
      : count(static_cast<std::int32_t>(live_bytes / (Cell::kSizeWords * jmem::kWordBytes + sizeof(jmem::Ref)))),
        runtime(jmem::Runtime::create({.max_heap_bytes = live_bytes / 4 * 5,
                                       .initial_heap_bytes = live_bytes / 4 * 5,
                                       .use_free_lists = use_free_lists})
                    .value()) {
    for (std::int32_t i = 0; i < count; ++i) {
      const jmem::Ref fresh = replace(i);
      if (i <= kLoners) continue;
      thread.set<jmem::Ref>(fresh, Cell::field(0), thread.get_element<jmem::Ref>(table, i - 1));
      thread.set<jmem::Ref>(fresh, Cell::field(1), thread.get_element<jmem::Ref>(table, i - rng.below(i - kLoners)));
    }
    thread.collect(jmem::CollectionKind::kFull);
  }

  jmem::Ref replace(std::int32_t index) {
    const jmem::Ref fresh = thread.new_instance(Cell(type)).value();
    thread.set_element<jmem::Ref>(table, index, fresh);
    return fresh;
  }

  const std::int32_t count;
  const std::unique_ptr<jmem::Runtime> runtime;
  const jmem::Class& type = *runtime->classes().define({.name = "Cell", .fields = Cell::kKinds}).value();
  jmem::Thread thread{*runtime};
  const jmem::Local table{thread, thread.new_array(*runtime->classes().array_of(type).value(), count).value()};
  yardstick::Rng rng;
};

// 1,000 new objects, stored all over the table, survive each collection.
void young_beside_old(benchmark::State& state) {
  FilledHeap heap(state.range(0) * jmem::kMiB);
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    for (int i = 0; i < 1000; ++i) heap.replace(heap.rng.below(heap.count));
    state.ResumeTiming();
    heap.thread.collect(jmem::CollectionKind::kYoung);
  }
}

// One of the first objects of the old space dies before each collection, so compaction moves nearly all the others.
template <bool kFreeLists>
void full_collection(benchmark::State& state) {
  FilledHeap heap(state.range(0) * jmem::kMiB, kFreeLists);
  std::int32_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    heap.replace(next++);
    heap.thread.collect(jmem::CollectionKind::kFull);
  }
  state.SetBytesProcessed(state.iterations() * state.range(0) * static_cast<std::int64_t>(jmem::kMiB));
}

void live_sizes(benchmark::internal::Benchmark* benchmark) { benchmark->Arg(32)->Arg(320)->Arg(3200); }

BENCHMARK(young_beside_old)->Name("scaling/young")->Apply(live_sizes)->Iterations(50)->Unit(benchmark::kMicrosecond);
BENCHMARK(full_collection<false>)
    ->Name("scaling/full")
    ->Apply(live_sizes)
    ->Iterations(2)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(full_collection<true>)
    ->Name("scaling/sweep")
    ->Apply(live_sizes)
    ->Iterations(2)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace jmemcheck
