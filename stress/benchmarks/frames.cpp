// Calls, unwinding and the scanning of stacks. An item is one frame.
#include <benchmark/benchmark.h>

#include "jmem/jmem.hpp"
#include "jmem/stack/jvm_stack.hpp"

namespace jmemcheck {
namespace {

using jmem::Completion;
using jmem::Value;

// Recurses to the depth of the benchmark's argument, with one reference and one int in each frame.
template <class AtBottom>
void recurse(benchmark::State& state, AtBottom at_bottom) {
  const auto runtime = jmem::Runtime::create({.stacks = {.limit_bytes = 64 * jmem::kMiB}}).value();
  jmem::Thread thread(*runtime);
  const auto stack = jmem::JvmStack::create(*runtime).value();
  const jmem::Local object(thread, thread.new_instance(runtime->classes().object_class()).value());
  jmem::Method down{.name = "down", .argument_slots = 2, .max_locals = 2, .max_stack = 2};
  down.body = [&](jmem::JvmStack& on, jmem::Frame& frame) -> jmem::Step {
    if (on.pc() != 0) return Completion::returning(frame.pop());
    const std::int32_t left = frame.local(1).as_int();
    if (left == 1) return at_bottom(thread);
    frame.push(frame.local(0));
    frame.push(Value::of(left - 1));
    return jmem::Step::calling(down);
  };
  for ([[maybe_unused]] auto iteration : state) {
    const Value arguments[] = {Value::of(object), Value::of(static_cast<std::int32_t>(state.range(0)))};
    benchmark::DoNotOptimize(stack->invoke(thread, down, arguments));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void call_and_return(benchmark::State& state) {
  recurse(state, [](jmem::Thread&) { return Completion::returning(Value::of(0)); });
}

void call_and_unwind(benchmark::State& state) {
  recurse(state, [](jmem::Thread&) { return Completion::raising(jmem::Error::kNullPointer); });
}

void call_and_collect(benchmark::State& state) {
  recurse(state, [](jmem::Thread& thread) {
    thread.collect(jmem::CollectionKind::kYoung);
    return Completion::returning(Value::of(0));
  });
}

BENCHMARK(call_and_return)->Name("frames/return")->Arg(100)->Arg(1'000'000);
BENCHMARK(call_and_unwind)->Name("frames/unwind")->Arg(100)->Arg(1'000'000);
BENCHMARK(call_and_collect)->Name("frames/collect")->Arg(100)->Arg(1'000'000);

}  // namespace
}  // namespace jmemcheck
