#pragma once

#include "sut/targets/in_process/reference_area.hpp"

namespace jmemcheck::in_process {

// All but the fence, which is the business of a VM's frames.
using CollectorReferenceOperations =
    OperationList<op::NewSoft, op::NewWeak, op::NewPhantom, op::GetReferent, op::ClearReference, op::EnqueueReference,
                  op::PollQueue, op::AwaitReference, op::GrowSoftCache, op::ReleaseSoftCache, op::AbandonWeakly>;

template <Strength Which, class Memory>
void execute(const op::NewReference<Which>& op, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  const auto queue = static_cast<std::int32_t>(op.queue.value);
  const auto made = area.new_reference(area.reference_class(Which), machine[op.referent], queue);
  if (made.ok()) {
    area.set(made.object, reference_serial, ++area.references_made);
    area.set(made.object, reference_queue, queue);
  }
  machine.yield(op.to, made);
}

template <class Memory>
void execute(const op::GetReferent& op, Machine<Memory>& machine) {
  if (auto& area = references_of(machine); machine.applicable(area.is_reference(machine[op.reference]))) {
    machine.yield(op.to, area.referent_of(machine[op.reference]));
  }
}

template <class Memory>
void execute(const op::ClearReference& op, Machine<Memory>& machine) {
  if (auto& area = references_of(machine); machine.applicable(area.is_reference(machine[op.reference]))) {
    area.clear(machine[op.reference]);
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::EnqueueReference& op, Machine<Memory>& machine) {
  if (auto& area = references_of(machine); machine.applicable(area.is_reference(machine[op.reference]))) {
    machine.out.value(Word{area.enqueue(machine[op.reference])});
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::PollQueue& op, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  area.yield_with_news(op.to, area.poll(static_cast<int>(op.queue.value)), reference_serial);
}

template <class Memory>
void execute(const op::AwaitReference& op, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  const auto reference = machine[op.reference];
  const bool can_be_awaited =
      area.is_reference(reference) && area.class_of(reference) != area.reference_class(Strength::phantom);
  const int queue = can_be_awaited ? area.template get<std::int32_t>(reference, reference_queue) : no_queue;
  if (!machine.applicable(queue != no_queue)) {
    return;
  }
  machine.out.value(Word{area.is_cleared(reference)});
  // One more arrival than there are references shows the fault of a queue that never empties.
  for (std::int32_t arrivals = 0; arrivals <= area.references_made; ++arrivals) {
    const auto arrival = area.poll(queue);
    if (arrival == typename Memory::Ref{}) {
      break;
    }
    machine.out.value(area.template get<std::int32_t>(arrival, reference_serial));
  }
  machine.out.value(0);
  area.observe_news();
  machine.out.finish();
}

template <class Memory>
void observe_census(Machine<Memory>& machine) {
  using Ref = typename Memory::Ref;
  auto& area = references_of(machine);
  Word uncleared = 0;
  Word damaged = 0;
  for (Ref entry = area.root(cache_root); entry != Ref{}; entry = area.template get<Ref>(entry, entry_next)) {
    if (const Ref chunk = area.referent_of(entry); chunk != Ref{}) {
      const auto bytes = machine.memory.template elements<std::int8_t>(chunk);
      const auto stamp = area.template get<std::int8_t>(entry, entry_stamp);
      const bool is_whole = std::ssize(bytes) == area.template get<std::int32_t>(entry, entry_length) &&
                            (bytes.empty() || (bytes.front() == stamp && bytes.back() == stamp));
      ++uncleared;
      damaged += is_whole ? 0 : 1;
    }
  }
  machine.out.value(uncleared);
  machine.out.value(damaged);
}

template <class Memory>
auto add_cache_entry(Machine<Memory>& machine, std::int32_t length, std::int8_t stamp) {
  auto& area = references_of(machine);
  const auto chunk = machine.memory.new_array(Type::array_of(Kind::byte), length);
  if (!chunk.ok()) {
    return chunk;
  }
  if (const auto bytes = machine.memory.template elements<std::int8_t>(chunk.object); !bytes.empty()) {
    bytes.front() = bytes.back() = stamp;
  }
  const auto entry = area.new_reference(area.entry_class, chunk.object, cache_queue);
  if (entry.ok()) {
    area.set(entry.object, entry_next, std::exchange(area.root(cache_root), entry.object));
    area.set(entry.object, entry_length, length);
    area.set(entry.object, entry_stamp, stamp);
  }
  return entry;
}

template <class Memory>
bool poll_lost_entry(ReferenceArea<Memory>& area) {
  return area.poll(cache_queue) != typename Memory::Ref{};
}

template <class Memory>
void execute(const op::GrowSoftCache& op, Machine<Memory>& machine) {
  auto& area = references_of(machine);
  while (poll_lost_entry(area)) {
  }
  Created<typename Memory::Ref> last;
  std::int64_t added = 0;
  while (added < op.count.value && !poll_lost_entry(area) &&
         (last = add_cache_entry(machine, static_cast<std::int32_t>(op.chunk_bytes.value),
                                 static_cast<std::int8_t>(added | 1)))
             .ok()) {
    ++added;
    machine.out.heartbeat();
  }
  machine.out.value(added);
  observe_census(machine);
  machine.finish_allocating(last);
}

template <class Memory>
void execute(const op::ReleaseSoftCache& /*op*/, Machine<Memory>& machine) {
  using Ref = typename Memory::Ref;
  auto& area = references_of(machine);
  observe_census(machine);
  for (Ref entry = std::exchange(area.root(cache_root), Ref{}); entry != Ref{};) {
    area.set(std::exchange(entry, area.template get<Ref>(entry, entry_next)), entry_next, Ref{});
  }
  while (poll_lost_entry(area)) {
  }
  machine.out.finish();
}

// Puts an array of new chunks in strong_root, and one of weak references to them in weak_root.
template <class Memory>
auto hold_chunks_weakly(Machine<Memory>& machine, std::int32_t count, std::int32_t chunk_bytes) {
  Memory& memory = machine.memory;
  auto& area = references_of(machine);
  auto made = memory.new_array(object_array, count);
  area.root(strong_root) = made.object;
  if (made.ok()) {
    made = memory.new_array(object_array, count);
    area.root(weak_root) = made.object;
  }
  for (std::int32_t i = 0; i < count && made.ok(); ++i) {
    if (made = memory.new_array(Type::array_of(Kind::byte), chunk_bytes); made.ok()) {
      memory.put_element_ref(area.root(strong_root), i, made.object);
      made = area.new_own_weak(made.object);
      memory.put_element_ref(area.root(weak_root), i, made.object);
    }
    machine.out.heartbeat();
  }
  return Created<typename Memory::Ref>{{}, made.outcome, made.message};
}

// Element by element, so that a stale pointer to the array keeps nothing else.
template <class Memory>
void drop_array(Memory& memory, typename Memory::Ref& root) {
  if (const auto array = std::exchange(root, {}); array != typename Memory::Ref{}) {
    for (std::int32_t i = 0, length = memory.length(array); i < length; ++i) {
      memory.put_element_ref(array, i, {});
    }
  }
}

template <class Memory>
void execute(const op::AbandonWeakly& op, Machine<Memory>& machine) {
  Memory& memory = machine.memory;
  auto& area = references_of(machine);
  const auto count = static_cast<std::int32_t>(op.count.value);
  const auto count_cleared = [&] {
    std::int32_t cleared = 0;
    for (std::int32_t i = 0; i < count; ++i) {
      cleared += area.is_cleared(memory.get_element_ref(area.root(weak_root), i)) ? 1 : 0;
    }
    return cleared;
  };
  const auto last = hold_chunks_weakly(machine, count, static_cast<std::int32_t>(op.chunk_bytes.value));
  if (last.ok()) {
    for (std::int64_t round = 0; round < op.ageing.value; ++round) {
      memory.collect_full();
    }
    machine.out.value(count_cleared());
    drop_array(memory, area.root(strong_root));
    for (int attempt = 0; attempt < op::AbandonWeakly::attempts && count_cleared() < count; ++attempt) {
      memory.collect_full();
    }
    machine.out.value(count_cleared());
  }
  drop_array(memory, area.root(strong_root));
  drop_array(memory, area.root(weak_root));
  machine.finish_allocating(last);
}

}  // namespace jmemcheck::in_process
