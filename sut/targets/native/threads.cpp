#include "sut/targets/native/threads.hpp"

#include <list>
#include <mutex>

#include "jmem/support/virtual_memory.hpp"
#include "sut/targets/native/crew.hpp"
#include "sut/targets/native/same_core.hpp"

namespace jmemcheck::in_process {
namespace {

using native::Crew;
using native::NativeMemory;

// All that a fork does not share with its parent.
struct ForkedMachine {
  // Only the pages that it writes take memory.
  static constexpr std::size_t log_bytes = 512 * mib;

  ForkedMachine(const op::Fork& fork, NativeMachine& parent)
      : op(fork), memory(NativeMemory::ForFork{parent.memory}), machine(parent.trace, memory, out, parent.handlers()) {}

  std::span<Word> words() const { return {reinterpret_cast<Word*>(log.base()), log_bytes / sizeof(Word)}; }

  void report(NativeMachine& parent) {
    std::span<const Word> records = words().first(progress.published);
    while (const auto seen = take_observation(records)) {
      for (const Word value : seen->values) {
        parent.out.value(value);
      }
      parent.out.finish(seen->outcome, seen->text);
    }
    parent.memory.learn_types_of(memory);
    parent.yield(op.to, machine[op.result]);
  }

  const op::Fork op;
  const jmem::VirtualMemory log = jmem::VirtualMemory::reserve(log_bytes).value();
  WriterProgress progress;
  ObservationWriter out{words(), progress};
  NativeMemory memory;
  NativeMachine machine;
};

struct Scope {
  std::list<ForkedMachine> forks;
  Crew crew;
};

struct NearestScope final : MachineArea {
  Scope* scope = nullptr;
};

}  // namespace

void execute(const op::OnThread& op, std::span<const Operation> body, NativeMachine& machine) {
  const native::SameCore same_core;
  Crew crew(machine.memory.thread());
  const auto started = crew.start(
      [&](jmem::Thread& thread, jmem::JvmStack& stack) {
        // The body may start threads that race.
        same_core.free_calling_thread();
        const NativeMemory::Tenancy tenancy(machine.memory, thread, stack);
        machine.finish_allocating();
        machine.run(body);
      },
      op.stack_bytes.value);
  crew.join();
  machine.finish_allocating(started);
}

void execute(const op::Concurrently& /*op*/, std::span<const Operation> body, NativeMachine& machine) {
  Scope scope{{}, Crew(machine.memory.thread())};
  Scope* const outer = std::exchange(machine.area<NearestScope>().scope, &scope);
  machine.run(body);
  machine.area<NearestScope>().scope = outer;

  std::uint64_t seen_steps = 0;
  scope.crew.join([&] {
    std::uint64_t steps = 0;
    for (const ForkedMachine& fork : scope.forks) {
      steps += fork.progress.published + fork.progress.heartbeats;
    }
    if (std::exchange(seen_steps, steps) != steps) {
      machine.out.heartbeat();
    }
  });
  machine.finish_allocating();
  for (ForkedMachine& fork : scope.forks) {
    fork.report(machine);
  }
}

void execute(const op::Fork& op, std::span<const Operation> body, NativeMachine& machine) {
  Scope* const scope = machine.area<NearestScope>().scope;
  if (!machine.applicable(scope != nullptr && scope->forks.size() < op::max_helpers)) {
    return;
  }
  ForkedMachine& fork = scope->forks.emplace_back(op, machine);
  const auto started = scope->crew.start([&fork, body](jmem::Thread& thread, jmem::JvmStack& stack) {
    const NativeMemory::Tenancy tenancy(fork.memory, thread, stack);
    fork.machine.run(body);
    const jmem::Ref result = fork.machine[fork.op.result];
    std::ranges::fill(fork.memory.roots(), jmem::kNull);
    fork.machine[fork.op.result] = result;
  });
  if (!started.ok()) {
    scope->forks.pop_back();
  }
  machine.finish_allocating(started);
}

void execute(const op::HoldThreads& op, NativeMachine& machine) {
  const native::SameCore same_core;
  std::mutex gate;
  Crew crew(machine.memory.thread());
  std::unique_lock closed(gate);
  const auto pass_gate = [&](jmem::Thread& thread, jmem::JvmStack& /*stack*/) {
    const jmem::SafeRegion waiting(thread);
    const std::lock_guard passing(gate);
  };
  const auto last = machine.create_many(
      op.count.value, [&](std::int64_t /*n*/) { return crew.start(pass_gate, op.stack_bytes.value); });
  closed.unlock();
  crew.join();
  machine.finish_allocating(last);
}

void execute(const op::CycleThreads& op, NativeMachine& machine) {
  const native::SameCore same_core;
  machine.finish_allocating(machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    return Crew(machine.memory.thread()).start([](jmem::Thread&, jmem::JvmStack&) {}, op.stack_bytes.value);
  }));
}

}  // namespace jmemcheck::in_process
