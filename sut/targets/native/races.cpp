// The operations inside which threads share the heap, a variable or a monitor.
#include <atomic>
#include <thread>

#include "sut/targets/native/crew.hpp"
#include "sut/targets/native/threads.hpp"

namespace jmemcheck::in_process {
namespace {

using jmem::Ref;
using native::Crew;
using native::Dismissal;
using native::NativeMemory;

// The objects through which threads meet.
class Meeting final : public MachineArea {
 public:
  // The fields of `type`. A holder uses only the reference.
  enum : std::size_t { reference_field, number_field, complement_field };

  explicit Meeting(NativeMachine& machine) : holders_(machine.memory.runtime(), 2) {}

  // Nothing else may be used until this has succeeded.
  NativeMemory::Created prepare(jmem::Thread& thread) {
    jmem::ClassTable& classes = thread.runtime().classes();
    if (type == nullptr) {
      const std::vector fields{jmem::Kind::kReference, jmem::Kind::kInt, jmem::Kind::kLong};
      const std::array defined{classes.array_of(classes.object_class()), classes.array_of(jmem::Kind::kInt),
                               classes.define({"Meeting", nullptr, fields})};
      for (const auto& each : defined) {
        if (!each.ok()) {
          return NativeMemory::thrown(each.error());
        }
      }
      link_type = defined[0].value();
      ints = defined[1].value();
      type = defined[2].value();
      reference = type->field(reference_field);
    }
    for (Ref& holder : holders_.slots()) {
      if (holder == jmem::kNull) {
        const auto created = NativeMemory::created(thread.new_instance(*type));
        if (!created.ok()) {
          return created;
        }
        holder = created.object;
      }
    }
    return {};
  }

  Ref chain_holder() const { return holders_[0]; }
  Ref mailbox() const { return holders_[1]; }

  const jmem::Class* type = nullptr;
  const jmem::Class* link_type = nullptr;
  const jmem::Class* ints = nullptr;
  jmem::Field reference{};
  Word links_added = 0;

 private:
  jmem::RootBlock holders_;
};

jmem::Error push_locked(jmem::Thread& thread, const Meeting& meeting) {
  const jmem::Synchronized block(thread, meeting.chain_holder());
  const jmem::Local head(thread, thread.get<Ref>(meeting.chain_holder(), meeting.reference));
  const auto link = thread.new_array(*meeting.link_type, 1);
  if (link.ok()) {
    thread.set_element<Ref>(link.value(), 0, head);
    thread.set<Ref>(meeting.chain_holder(), meeting.reference, link.value());
  }
  return link.error();
}

jmem::Error push_atomically(jmem::Thread& thread, const Meeting& meeting) {
  const auto link = thread.new_array(*meeting.link_type, 1);
  for (bool pushed = !link.ok(); !pushed;) {
    const Ref head = thread.get_volatile<Ref>(meeting.chain_holder(), meeting.reference);
    thread.set_element<Ref>(link.value(), 0, head);
    pushed = thread.compare_and_set<Ref>(meeting.chain_holder(), meeting.reference, head, link.value());
  }
  return link.error();
}

template <class Op>
void push(const Op& op, jmem::Error (*push_one)(jmem::Thread&, const Meeting&), NativeMachine& machine) {
  auto& meeting = machine.area<Meeting>();
  std::atomic<Word> links = 0;
  std::atomic<jmem::Error> refusal = jmem::Error::kNone;
  const auto push_all = [&](jmem::Thread& thread, jmem::JvmStack& /*stack*/) {
    std::int64_t round = 0;
    for (; round < op.rounds.value; ++round) {
      if (const jmem::Error error = push_one(thread, meeting); error != jmem::Error::kNone) {
        refusal.store(error);
        break;
      }
      machine.out.heartbeat();
    }
    links += round;
  };
  Crew crew(machine.memory.thread());
  NativeMemory::Created last = meeting.prepare(machine.memory.thread());
  for (std::int64_t i = 0; i < op.threads.value && last.ok(); ++i) {
    last = crew.start(push_all);
  }
  crew.join();
  meeting.links_added += links;
  machine.out.value(links);
  machine.finish_allocating(refusal == jmem::Error::kNone ? last : NativeMemory::thrown(refusal));
}

// The runtime has no weaker reference store that another thread may race with, so it publishes by a volatile one.
NativeMemory::Created construct_and_publish(jmem::Thread& thread, const Meeting& meeting, std::int32_t number) {
  const auto elements = NativeMemory::created(thread.new_array(*meeting.ints, 2));
  if (!elements.ok()) {
    return elements;
  }
  std::ranges::fill(thread.elements<std::int32_t>(elements.object), number);
  const jmem::Local kept(thread, elements.object);
  const auto frozen = NativeMemory::created(thread.new_instance(*meeting.type));
  if (frozen.ok()) {
    thread.set<std::int32_t>(frozen.object, meeting.type->field(Meeting::number_field), number);
    thread.set<std::int64_t>(frozen.object, meeting.type->field(Meeting::complement_field), ~std::int64_t{number});
    thread.set<Ref>(frozen.object, meeting.reference, kept);
    thread.set_volatile<Ref>(meeting.mailbox(), meeting.reference, frozen.object);
  }
  return frozen;
}

bool is_whole(const jmem::Thread& thread, const Meeting& meeting, Ref frozen) {
  const auto number = thread.get<std::int32_t>(frozen, meeting.type->field(Meeting::number_field));
  const Ref elements = thread.get<Ref>(frozen, meeting.reference);
  return number != 0 && thread.get<std::int64_t>(frozen, meeting.type->field(Meeting::complement_field)) == ~number &&
         elements != jmem::kNull && std::ranges::count(thread.elements<std::int32_t>(elements), number) == 2;
}

}  // namespace

void execute(const op::RaceFinalFields& op, NativeMachine& machine) {
  auto& meeting = machine.area<Meeting>();
  jmem::Thread& writer = machine.memory.thread();
  std::atomic<Word> sightings = 0;
  std::atomic<Word> incomplete = 0;
  std::atomic<bool> over = false;
  const auto read = [&](jmem::Thread& thread, jmem::JvmStack& /*stack*/) {
    // A writer that is running publishes far more often than this. One that is not may be waiting for the core.
    constexpr int looks_before_yielding = 256;
    int vain_looks = 0;
    for (jmem::Local last(thread); !over; thread.poll()) {
      if (const Ref seen = thread.get_volatile<Ref>(meeting.mailbox(), meeting.reference); seen != last) {
        last = seen;
        incomplete += is_whole(thread, meeting, seen) ? 0 : 1;
        ++sightings;
        vain_looks = 0;
      } else if (++vain_looks >= looks_before_yielding) {
        std::this_thread::yield();
      }
    }
  };

  NativeMemory::Created last = meeting.prepare(writer);
  const bool prepared = last.ok();
  Crew crew(writer);
  {
    const Dismissal dismissal{over};
    for (std::int64_t i = 0; i < op.readers.value && last.ok(); ++i) {
      last = crew.start(read);
    }
    for (std::int32_t done = 0; done < op.count.value && last.ok(); ++done) {
      last = construct_and_publish(writer, meeting, done + 1);
      // On a busy machine the writer could be done before any reader has run.
      while (last.ok() && crew.size() > 0 && sightings == 0) {
        const jmem::SafeRegion waiting(writer);
        std::this_thread::sleep_for(std::chrono::microseconds(20));
      }
      machine.out.heartbeat();
    }
  }
  crew.join();
  if (prepared) {
    writer.set<Ref>(meeting.mailbox(), meeting.reference, jmem::kNull);
  }
  machine.out.value(sightings);
  machine.out.value(incomplete);
  machine.finish_allocating(last);
}

void execute(const op::PushLocked& op, NativeMachine& machine) { push(op, push_locked, machine); }

void execute(const op::PushAtomically& op, NativeMachine& machine) { push(op, push_atomically, machine); }

void execute(const op::DrainChain& /*op*/, NativeMachine& machine) {
  auto& meeting = machine.area<Meeting>();
  jmem::Thread& thread = machine.memory.thread();
  Word links = 0;
  if (meeting.chain_holder() != jmem::kNull) {
    Ref link = thread.get<Ref>(meeting.chain_holder(), meeting.reference);
    for (; link != jmem::kNull && links <= meeting.links_added; ++links) {
      link = thread.get_element<Ref>(link, 0);
    }
    thread.set<Ref>(meeting.chain_holder(), meeting.reference, jmem::kNull);
  }
  meeting.links_added = 0;
  machine.out.value(links);
  machine.out.finish();
}

}  // namespace jmemcheck::in_process
