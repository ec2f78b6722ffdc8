// The runtime enqueues within a collection, and finalisers run only in await_finalisers, so nothing here has to wait.

#include "model/contract/operations/finalisation.hpp"
#include "sut/targets/native/reference_area.hpp"

namespace jmemcheck::native {

using Area = ReferenceArea;
using jmem::Local;
using jmem::Ref;

namespace {

constexpr Type byte_array = Type::array_of(Kind::byte);

bool holds_reference(NativeMachine& machine, Slot slot) {
  return machine.applicable(machine.area<Area>().is_reference(machine[slot]));
}

void observe_census(NativeMachine& machine) {
  const Area& area = machine.area<Area>();
  Word uncleared = 0;
  Word damaged = 0;
  for (Ref entry = area.roots[Area::cache_root]; entry != Ref{}; entry = area.get<Ref>(entry, Area::entry_next)) {
    if (const Ref chunk = area.references->get(area.thread(), entry); chunk != Ref{}) {
      const auto bytes = machine.memory.elements<std::int8_t>(chunk);
      const auto stamp = area.get<std::int8_t>(entry, Area::entry_stamp);
      const bool is_whole = std::ssize(bytes) == area.get<std::int32_t>(entry, Area::entry_length) &&
                            (bytes.empty() || (bytes.front() == stamp && bytes.back() == stamp));
      ++uncleared;
      damaged += is_whole ? 0 : 1;
    }
  }
  machine.out.value(uncleared);
  machine.out.value(damaged);
}

NativeMemory::Created add_cache_entry(NativeMachine& machine, std::int32_t length, std::int8_t stamp) {
  Area& area = machine.area<Area>();
  const auto chunk = machine.memory.new_array(byte_array, length);
  if (!chunk.ok()) {
    return chunk;
  }
  if (const auto bytes = machine.memory.elements<std::int8_t>(chunk.object); !bytes.empty()) {
    bytes.front() = bytes.back() = stamp;
  }
  const auto entry = NativeMemory::created(
      area.references->create(area.thread(), area.entry_class, chunk.object, area.roots[Area::cache_queue_root]));
  if (entry.ok()) {
    area.set<Ref>(entry.object, Area::entry_next, std::exchange(area.roots[Area::cache_root], entry.object));
    area.set<std::int32_t>(entry.object, Area::entry_length, length);
    area.set<std::int8_t>(entry.object, Area::entry_stamp, stamp);
  }
  return entry;
}

// A new array in `strong`, and a weak reference to it in `weak`.
template <class Root>
NativeMemory::Created hold_weakly(NativeMachine& machine, std::int64_t length, Root& strong, Root& weak) {
  auto made = machine.memory.new_array(byte_array, static_cast<std::int32_t>(length));
  if (made.ok()) {
    strong = made.object;
    made = NativeMemory::created(machine.area<Area>().new_own_weak(made.object));
    weak = made.object;
  }
  return made;
}

Word is_cleared(const Area& area, Ref reference) {
  return Word{area.references->get(area.thread(), reference) == Ref{}};
}

}  // namespace

template <Strength Which>
void execute(const op::NewReference<Which>& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const Ref queue = op.queue.value == 0 ? Ref{} : area.roots[op.queue.value];
  const auto made = NativeMemory::created(
      area.references->create(area.thread(), area.reference_class(Which), machine[op.referent], queue));
  if (made.ok()) {
    area.set<std::int32_t>(made.object, Area::reference_serial, ++area.references_made);
    area.set<std::int32_t>(made.object, Area::reference_queue, static_cast<std::int32_t>(op.queue.value));
  }
  machine.yield(op.to, made);
}

void execute(const op::GetReferent& op, NativeMachine& machine) {
  if (holds_reference(machine, op.reference)) {
    machine.yield(op.to, machine.area<Area>().references->get(machine.memory.thread(), machine[op.reference]));
  }
}

void execute(const op::ClearReference& op, NativeMachine& machine) {
  if (holds_reference(machine, op.reference)) {
    machine.area<Area>().references->clear(machine.memory.thread(), machine[op.reference]);
    machine.out.finish();
  }
}

void execute(const op::EnqueueReference& op, NativeMachine& machine) {
  if (holds_reference(machine, op.reference)) {
    machine.out.value(Word{machine.area<Area>().references->enqueue(machine.memory.thread(), machine[op.reference])});
    machine.out.finish();
  }
}

namespace {

// Ends an operation that takes a numbered object, or null, from a place where the background has put it.
void yield_with_news(NativeMachine& machine, Slot to, Ref taken, int serial_field) {
  Area& area = machine.area<Area>();
  machine.out.value(taken == Ref{} ? 0 : area.get<std::int32_t>(taken, serial_field));
  machine.observe(taken);
  machine[to] = taken;
  area.observe_news();
  machine.out.finish();
}

}  // namespace

void execute(const op::PollQueue& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  yield_with_news(machine, op.to, area.references->poll(area.thread(), area.roots[op.queue.value]),
                  Area::reference_serial);
}

void execute(const op::AwaitReference& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const Ref reference = machine[op.reference];
  if (!machine.applicable(area.is_reference(reference) &&
                          &area.thread().class_of(reference) != &area.reference_class(Strength::phantom) &&
                          area.get<std::int32_t>(reference, Area::reference_queue) != 0)) {
    return;
  }
  machine.out.value(is_cleared(area, reference));
  const Ref queue = area.roots[area.get<std::int32_t>(reference, Area::reference_queue)];
  for (Ref arrival{}; (arrival = area.references->poll(area.thread(), queue)) != Ref{};) {
    machine.out.value(area.get<std::int32_t>(arrival, Area::reference_serial));
  }
  machine.out.value(0);
  area.observe_news();
  machine.out.finish();
}

void execute(const op::GrowSoftCache& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const auto has_lost_entry = [&] {
    return area.references->poll(area.thread(), area.roots[Area::cache_queue_root]) != Ref{};
  };
  while (has_lost_entry()) {
  }
  NativeMemory::Created last;
  std::int64_t added = 0;
  while (added < op.count.value && !has_lost_entry() &&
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

void execute(const op::ReleaseSoftCache& /*op*/, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  observe_census(machine);
  area.roots[Area::cache_root] = {};
  while (area.references->poll(area.thread(), area.roots[Area::cache_queue_root]) != Ref{}) {
  }
  machine.out.finish();
}

void execute(const op::AbandonWeakly& op, NativeMachine& machine) {
  const Area& area = machine.area<Area>();
  jmem::RootBlock strong(machine.memory.runtime(), op.count.value);
  jmem::RootBlock weak(machine.memory.runtime(), op.count.value);
  for (std::int64_t i = 0; i < op.count.value; ++i) {
    if (const auto made = hold_weakly(machine, op.chunk_bytes.value, strong[i], weak[i]); !made.ok()) {
      return machine.finish_allocating(made);
    }
  }
  const auto count_cleared = [&] {
    return std::ranges::count_if(weak.slots(), [&](Ref reference) { return is_cleared(area, reference) != 0; });
  };
  for (std::int64_t round = 0; round < op.ageing.value; ++round) {
    machine.memory.collect_full();
  }
  machine.out.value(count_cleared());
  std::ranges::fill(strong.slots(), Ref{});
  for (int attempt = 0; attempt < op::AbandonWeakly::attempts && count_cleared() < op.count.value; ++attempt) {
    machine.memory.collect_full();
  }
  machine.out.value(count_cleared());
  machine.finish_allocating();
}

// Here the fence is the end of a Local's scope.
void execute(const op::FenceInHotCode& op, NativeMachine& machine) {
  const Area& area = machine.area<Area>();
  Local fenced(area.thread());
  Local to_fenced(area.thread());
  Local unfenced(area.thread());
  Local to_unfenced(area.thread());
  auto made = hold_weakly(machine, 0, fenced, to_fenced);
  if (made.ok()) {
    made = hold_weakly(machine, 0, unfenced, to_unfenced);
  }
  if (made.ok()) {
    unfenced = Ref{};
    if (op.rounds.value > 0) {
      machine.memory.collect_full();
    }
    machine.out.value(is_cleared(area, to_fenced));
    machine.out.value(is_cleared(area, to_unfenced));
  }
  machine.finish_allocating(made);
}

void execute(const op::NewFinalisable& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const auto made = NativeMemory::created(area.new_finalisable(area.finalisables_made + 1));
  if (made.ok()) {
    ++area.finalisables_made;
    area.set<Ref>(made.object, Area::payload, machine[op.payload]);
    area.set<std::uint8_t>(made.object, Area::resurrects, op.resurrects.value);
    area.set<std::uint8_t>(made.object, Area::throws, op.throws.value);
  }
  machine.yield(op.to, made);
}

void execute(const op::GetPayload& op, NativeMachine& machine) {
  if (const Area& area = machine.area<Area>(); machine.applicable(area.is_finalisable(machine[op.object]))) {
    machine.yield(op.to, area.get<Ref>(machine[op.object], Area::payload));
  }
}

void execute(const op::AwaitFinalisers& /*op*/, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const std::int64_t before = area.sentinels_finalised;
  const auto sentinel = area.new_finalisable(0);
  const Local weak(area.thread(),
                   sentinel.ok() ? NativeMemory::created(area.new_own_weak(sentinel.value())).object : Ref{});
  machine.memory.collect_full();
  area.finalizers.run_ready(area.thread());
  machine.out.value(weak == Ref{} ? 0 : is_cleared(area, weak));
  machine.out.value(Word{area.sentinels_finalised > before});
  area.observe_news();
  machine.finish_allocating();
}

void execute(const op::TakeResurrected& op, NativeMachine& machine) {
  Area& area = machine.area<Area>();
  const Ref taken = area.roots[Area::resurrected_root];
  if (taken != Ref{}) {
    area.roots[Area::resurrected_root] = area.get<Ref>(taken, Area::next_resurrected);
    area.set<Ref>(taken, Area::next_resurrected, Ref{});
  }
  yield_with_news(machine, op.to, taken, Area::serial);
}

void add_reference_handlers(std::vector<NativeMachine::Handler>& handlers) {
  in_process::add_handlers<NativeMemory>(handlers, op::ReferenceOperations{});
  in_process::add_handlers<NativeMemory>(handlers, op::FinalisationOperations{});
}

}  // namespace jmemcheck::native
