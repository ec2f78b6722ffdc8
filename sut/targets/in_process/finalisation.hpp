#pragma once

#include "model/contract/operations/finalisation.hpp"
#include "sut/targets/in_process/reference_area.hpp"

namespace jmemcheck::in_process {

template <class Memory>
void execute(const op::NewFinalisable& op, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  const auto made = area.new_finalisable(area.finalisables_made + 1);
  if (made.ok()) {
    ++area.finalisables_made;
    area.set(made.object, own_payload, machine[op.payload]);
    area.set(made.object, own_resurrects, static_cast<std::int8_t>(op.resurrects.value));
    area.set(made.object, own_throws, static_cast<std::int8_t>(op.throws.value));
  }
  machine.yield(op.to, made);
}

template <class Memory>
void execute(const op::GetPayload& op, Machine<Memory>& machine) {
  using Ref = typename Memory::Ref;
  auto& area = references_of(machine);
  const Ref object = machine[op.object];
  if (machine.applicable(object != Ref{} && area.class_of(object) == area.finalisable_class)) {
    machine.yield(op.to, area.template get<Ref>(object, own_payload));
  }
}

// Gives a weak reference to it, or null if the heap is full. Not inlined, so that the frame in which a conservative
// collector would find the sentinel is gone.
template <class Memory>
[[gnu::noinline]] typename Memory::Ref drop_sentinel(ReferenceArea<Memory>& area) {
  const auto sentinel = area.new_finalisable(0);
  return sentinel.ok() ? area.new_own_weak(sentinel.object).object : typename Memory::Ref{};
}

template <class Memory>
void execute(const op::AwaitFinalisers& /*op*/, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  const std::int64_t before = area.sentinels_finalised;
  area.root(weak_root) = drop_sentinel(area);
  machine.memory.collect_full();
  area.run_finalisers();
  const auto weak = std::exchange(area.root(weak_root), {});
  machine.out.value(Word{weak != typename Memory::Ref{} && area.is_cleared(weak)});
  machine.out.value(Word{area.sentinels_finalised > before});
  area.observe_news();
  machine.finish_allocating();
}

template <class Memory>
void execute(const op::TakeResurrected& op, Machine<Memory>& machine) {
  using Ref = typename Memory::Ref;
  auto& area = references_of(machine);
  const Ref taken = area.root(resurrected_root);
  if (taken != Ref{}) {
    area.root(resurrected_root) = area.template get<Ref>(taken, next_resurrected);
    area.set(taken, next_resurrected, Ref{});
  }
  area.yield_with_news(op.to, taken, own_serial);
}

}  // namespace jmemcheck::in_process
