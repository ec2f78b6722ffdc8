#include <atomic>
#include <thread>

#include "jmem/monitors/lock_bits.hpp"
#include "sut/targets/native/crew.hpp"
#include "sut/targets/native/threads.hpp"

namespace jmemcheck::in_process {
namespace {}  // namespace

void execute(const op::Synchronized& op, std::span<const Operation> body, NativeMachine& machine) {
  if (!machine.applicable(machine[op.object] != jmem::kNull)) {
    return;
  }
  jmem::Thread& thread = machine.memory.thread();
  const jmem::Local object(thread, machine[op.object]);
  const std::int64_t contenders = jmem::holds_lock(thread, object) ? 0 : op.contenders.value;
  std::atomic<bool> body_ended = false;
  std::atomic<Word> intruders = 0;
  native::Crew crew(thread);
  {
    const jmem::Synchronized block(thread, object);
    for (std::int64_t i = 0; i < contenders; ++i) {
      crew.start([&](jmem::Thread& contender, jmem::JvmStack& /*stack*/) {
        const jmem::Synchronized entered(contender, object);
        intruders += body_ended ? 0 : 1;
      });
    }
    while (crew.size() > 0 && intruders == 0 && !jmem::is_inflated(thread.mark_word(object).load())) {
      const jmem::SafeRegion waiting(thread);
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
    machine.finish_allocating();
    machine.run(body);
    body_ended = true;
  }
  crew.join();
  machine.out.value(crew.size());
  machine.out.value(intruders);
  machine.finish_allocating();
}

void execute(const op::Wait& op, NativeMachine& machine) {
  if (machine.applicable(machine[op.object] != jmem::kNull)) {
    native::finish(machine,
                   jmem::monitor_wait(machine.memory.thread(), machine[op.object], std::chrono::microseconds(1)));
  }
}

void execute(const op::Notify& op, NativeMachine& machine) {
  if (machine.applicable(machine[op.object] != jmem::kNull)) {
    native::finish(machine, jmem::monitor_notify_all(machine.memory.thread(), machine[op.object]));
  }
}

void execute(const op::ReadLockAndAge& op, NativeMachine& machine) {
  if (machine.applicable(machine[op.object] != jmem::kNull)) {
    const jmem::MarkWord mark = machine.memory.thread().mark_word(machine[op.object]).load();
    machine.out.value(mark.hash());
    machine.out.value(mark.age());
    machine.out.value(jmem::is_locked(mark) ? 1 : 0);
    machine.out.value(machine.memory.collections());
    machine.out.finish();
  }
}

}  // namespace jmemcheck::in_process
