// The whole life of references and finalisable objects. The argument is how many are alive at a time.
#include "jmem/references/references.hpp"

#include <benchmark/benchmark.h>

#include "jmem/jmem.hpp"
#include "jmem/references/finalizers.hpp"

namespace jmemcheck {
namespace {

// Each is made with a new referent, cleared by a collection and taken off its queue.
void weak_references(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  const auto references = jmem::References::install(*runtime).value();
  const jmem::Class& weak = references->reference_class(jmem::ReferenceKind::kWeak);
  const jmem::Local queue(thread, thread.new_instance(references->queue_class()).value());
  jmem::RootBlock held(*runtime, state.range(0));
  std::int64_t arrivals = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (jmem::Ref& slot : held.slots()) {
      const jmem::Ref referent = thread.new_instance(runtime->classes().object_class()).value();
      slot = references->create(thread, weak, referent, queue).value();
    }
    thread.collect(jmem::CollectionKind::kYoung);
    while (references->poll(thread, queue) != jmem::kNull) ++arrivals;
  }
  state.SetItemsProcessed(arrivals);
}

// A chain of soft references, each the referent of the next, traced by a full collection.
void soft_chain(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  const auto references = jmem::References::install(*runtime).value();
  jmem::Local head(thread);
  for (std::int64_t link = 0; link < state.range(0); ++link) {
    head = references->create(thread, references->reference_class(jmem::ReferenceKind::kSoft), head).value();
  }
  for ([[maybe_unused]] auto iteration : state) thread.collect(jmem::CollectionKind::kFull);
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

struct EmptyFinalizer final : jmem::Finalizer {
  jmem::Error finalize(jmem::Thread& /*thread*/, const jmem::Local& /*object*/) override { return jmem::Error::kNone; }
};

void finalizable_objects(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  EmptyFinalizer finalizer;
  jmem::Finalizers finalizers(*runtime);
  const jmem::Class& type = *runtime->classes().define({.name = "Finalizable", .has_finalizer = true}).value();
  std::size_t runs = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::int64_t i = 0; i < state.range(0); ++i)
      finalizers.add(thread, thread.new_instance(type).value(), finalizer);
    thread.collect(jmem::CollectionKind::kYoung);
    runs += finalizers.run_ready(thread);
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(runs));
}

void counts(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1000)->Arg(1'000'000)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(weak_references)->Name("references/weak")->Apply(counts);
BENCHMARK(soft_chain)->Name("references/soft_chain")->Apply(counts);
BENCHMARK(finalizable_objects)->Name("references/finalizers")->Apply(counts);

}  // namespace
}  // namespace jmemcheck
