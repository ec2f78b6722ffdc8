#include <fmt/core.h>

#include "jmem/class_file/modified_utf8.hpp"
#include "sut/targets/native/crew.hpp"
#include "sut/targets/native/off_heap.hpp"

namespace jmemcheck::in_process {
namespace {

using jmem::Ref;
using native::NativeMemory;

// Each case has a runtime, and so an intern table, of its own.
constexpr Word epoch = 0;
// ConstantPoolBuilder puts the string after its text.
constexpr std::size_t literal_index = 2;

struct Strings final : MachineArea {
  explicit Strings(NativeMachine& machine)
      : holders(machine.memory.runtime(), op::literal_holder_count), flood(machine) {}

  jmem::RootBlock holders;  // Class objects
  KeptChain flood;
  std::int64_t serials = 0;
};

bool holds_string(NativeMachine& machine, Slot slot) { return jmem::is_string(machine.memory.thread(), machine[slot]); }

// Ends an operation whose result is a string.
void yield_string(NativeMachine& machine, Slot to, const jmem::Result<Ref>& string) {
  if (string.ok()) {
    const std::u16string text = jmem::StringView(machine.memory.thread(), string.value()).to_utf16();
    machine.observe(string.value());
    machine.out.value(text.size());
    machine.out.value(op::Text::checksum(text));
    machine[to] = string.value();
  }
  machine.finish_allocating(NativeMemory::created(string));
}

jmem::Result<Ref> define_holder(jmem::Thread& thread, std::u16string_view text) {
  const std::string literal = jmem::to_modified_utf8(text);
  jmem::ConstantPoolBuilder pool;
  pool.string(literal);
  const auto loader = jmem::new_loader(thread);
  if (!loader.ok()) {
    return loader.error();
  }
  const auto type =
      jmem::define_class(thread, {.name = "Literal", .loader = loader.value(), .constants = pool.constants()});
  return type.ok() ? jmem::class_object(thread, *type.value()) : type.error();
}

jmem::Result<Ref> literal_of(jmem::Thread& thread, Ref holder) {
  return jmem::RuntimePool(*jmem::class_behind(thread, holder)).resolve_string(thread, literal_index);
}

jmem::Result<Ref> new_serial_string(jmem::Thread& thread, std::int64_t serial, std::int64_t length) {
  std::string text = fmt::format("{:08x}{:08x}", epoch, serial);
  text.resize(length, '#');
  return jmem::new_latin1_string(thread, text);
}

// Leaves in `results`, a root, an array of what intern gave.
jmem::Error intern_serials(jmem::Thread& thread, std::int64_t first_serial, std::int32_t count, Ref& results) {
  const auto type = jmem::array_class_of(thread, thread.runtime().classes().object_class());
  const jmem::Result<Ref> array = type.ok() ? thread.new_array(*type.value(), count) : type.error();
  if (!array.ok()) {
    return array.error();
  }
  results = array.value();
  for (std::int32_t i = 0; i < count; ++i) {
    const jmem::Result<Ref> string = new_serial_string(thread, first_serial + i, op::SerialLength::info.min);
    if (!string.ok()) {
      return string.error();
    }
    const Ref interned = jmem::intern(thread, string.value());
    thread.set_element<Ref>(results, i, interned);
  }
  return jmem::Error::kNone;
}

}  // namespace

void execute(const op::NewString& op, NativeMachine& machine) {
  const jmem::Result<Ref> string = jmem::new_string(machine.memory.thread(), op::Text::of(op, epoch));
  if (string.ok()) {
    machine.out.value(epoch);
  }
  yield_string(machine, op.to, string);
}

void execute(const op::LoadLiteral& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  machine.out.value(epoch);
  const jmem::Result<Ref> defined = define_holder(thread, op::Text::of(op, epoch));
  const jmem::Local holder(thread, defined.ok() ? defined.value() : jmem::kNull);
  const jmem::Result<Ref> string = defined.ok() ? literal_of(thread, holder) : defined;
  if (string.ok()) {
    machine.area<Strings>().holders[op.holder.value] = holder;
  }
  yield_string(machine, op.to, string);
}

void execute(const op::ReloadLiteral& op, NativeMachine& machine) {
  if (const Ref holder = machine.area<Strings>().holders[op.holder.value]; machine.applicable(holder != jmem::kNull)) {
    yield_string(machine, op.to, literal_of(machine.memory.thread(), holder));
  }
}

void execute(const op::Intern& op, NativeMachine& machine) {
  if (machine.applicable(holds_string(machine, op.string))) {
    yield_string(machine, op.to, jmem::intern(machine.memory.thread(), machine[op.string]));
  }
}

void execute(const op::Concatenate& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  const auto length = [&](Slot slot) { return jmem::StringView(thread, machine[slot]).length(); };
  if (machine.applicable(holds_string(machine, op.first) && holds_string(machine, op.second) &&
                         length(op.first) + length(op.second) > 0 &&
                         length(op.first) + length(op.second) <= op::Text::max_length)) {
    yield_string(machine, op.to, jmem::concatenate(thread, machine[op.first], machine[op.second]));
  }
}

void execute(const op::ReadString& op, NativeMachine& machine) {
  if (machine.applicable(holds_string(machine, op.string))) {
    yield_string(machine, op.string, machine[op.string]);
  }
}

void execute(const op::FloodInterned& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  auto& area = machine.area<Strings>();
  Word copies = 0;
  const auto last = machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    const auto created = NativeMemory::created(new_serial_string(thread, area.serials++, op.length.value));
    if (!created.ok()) {
      return created;
    }
    const jmem::Local receiver(thread, created.object);
    const Ref interned = jmem::intern(thread, receiver);
    copies += interned == receiver ? 0 : 1;
    return op.keep.value == 1 ? area.flood.add(interned) : created;
  });
  machine.out.value(copies);
  machine.finish_allocating(last);
}

void execute(const op::ReinternFlood& /*op*/, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  const KeptChain& flood = machine.area<Strings>().flood;
  Word done = 0;
  Word lost = 0;
  NativeMemory::Created copy;
  for (jmem::Local link(thread, flood.newest_link()); link != jmem::kNull; link = flood.previous(link), ++done) {
    copy = NativeMemory::created(jmem::new_string(thread, jmem::StringView(thread, flood.kept_by(link)).to_utf16()));
    if (!copy.ok()) {
      break;
    }
    const Ref interned = jmem::intern(thread, copy.object);
    lost += interned == flood.kept_by(link) ? 0 : 1;
    machine.out.heartbeat();
  }
  machine.out.value(done);
  machine.out.value(lost);
  machine.finish_allocating(copy);
}

void execute(const op::ReleaseFlood& /*op*/, NativeMachine& machine) {
  Word strings = 0;
  machine.area<Strings>().flood.release([&](Ref /*string*/) { ++strings; });
  machine.out.value(strings);
  machine.out.finish();
}

void execute(const op::RaceToIntern& op, NativeMachine& machine) {
  jmem::Thread& leader = machine.memory.thread();
  const auto count = static_cast<std::int32_t>(op.count.value);
  const std::int64_t first_serial = (machine.area<Strings>().serials += count) - count;
  jmem::RootBlock results(leader.runtime(), op.threads.value + 1);
  std::vector errors(results.slots().size(), jmem::Error::kNone);
  NativeMemory::Created outcome;
  native::Crew crew(leader);
  for (std::size_t i = 1; i < errors.size() && outcome.ok(); ++i) {
    outcome = crew.start([&, i](jmem::Thread& thread, jmem::JvmStack& /*stack*/) {
      errors[i] = intern_serials(thread, first_serial, count, results[i]);
    });
  }
  errors[0] = intern_serials(leader, first_serial, count, results[0]);
  crew.join([&] { machine.out.heartbeat(); });
  for (const jmem::Error error : errors) {
    outcome = error == jmem::Error::kNone ? outcome : NativeMemory::thrown(error);
  }
  if (outcome.ok()) {
    Word disputed = 0;
    for (std::int32_t i = 0; i < count; ++i) {
      const auto differs = [&](Ref array) {
        return leader.get_element<Ref>(array, i) != leader.get_element<Ref>(results[0], i);
      };
      disputed += std::ranges::any_of(results.slots(), differs) ? 1 : 0;
    }
    machine.out.value(disputed);
  }
  machine.finish_allocating(outcome);
}

}  // namespace jmemcheck::in_process
