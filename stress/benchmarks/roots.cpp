// Monitors and global handles. The argument is how many are held at a time, and an item is one of them.
#include <benchmark/benchmark.h>

#include <vector>

#include "jmem/jmem.hpp"

namespace jmemcheck {
namespace {

void enter_and_exit(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  jmem::RootBlock objects(*runtime, state.range(0));
  for (jmem::Ref& object : objects.slots()) object = thread.new_instance(runtime->classes().object_class()).value();
  for ([[maybe_unused]] auto iteration : state) {
    for (const jmem::Ref object : objects.slots()) benchmark::DoNotOptimize(jmem::monitor_enter(thread, object));
    for (std::size_t i = objects.slots().size(); i-- > 0;)
      benchmark::DoNotOptimize(jmem::monitor_exit(thread, objects[i]));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// Each is made for a new object, outlasts a young collection and is destroyed.
void global_handles(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  jmem::GlobalHandles table(*runtime);
  std::vector<jmem::GlobalHandle> handles;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::int64_t i = 0; i < state.range(0); ++i) {
      handles.push_back(table.create(thread.new_instance(runtime->classes().object_class()).value()));
    }
    thread.collect(jmem::CollectionKind::kYoung);
    for (const jmem::GlobalHandle handle : handles) table.destroy(handle);
    handles.clear();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK(enter_and_exit)->Name("roots/monitors")->Arg(1)->Arg(100'000);
BENCHMARK(global_handles)->Name("roots/global_handles")->Arg(1000)->Arg(1'000'000);

}  // namespace
}  // namespace jmemcheck
