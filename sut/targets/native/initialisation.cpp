#include "sut/targets/native/initialisation.hpp"

#include "sut/targets/native/scripted_classes.hpp"

namespace jmemcheck::native {

namespace {

struct InitialisationArea : in_process::MachineArea {
  explicit InitialisationArea(NativeMachine& machine) : scripts(machine.memory.runtime(), machine.trace.scripted) {}

  NativeScripts scripts;
  const jmem::Class* bulky = nullptr;
};

// Observes the events of `act(scripts)`, which is not called unless the classes could be defined.
template <class Act>
jmem::Error observe_events(NativeMachine& machine, Act act) {
  NativeScripts& scripts = machine.area<InitialisationArea>().scripts;
  jmem::Error error = scripts.define_classes();
  if (error == jmem::Error::kNone) {
    error = act(scripts);
  }
  for (const Word event : scripts.take_events()) {
    machine.out.value(event);
  }
  return error;
}

jmem::Result<const jmem::Class*> define_bulky(jmem::Thread& thread) {
  std::vector fields(1 + op::ConstructUntilFull::long_fields, jmem::Kind::kLong);
  fields.front() = jmem::Kind::kReference;
  const auto link = [](jmem::Construction& call) {
    const jmem::Thrown thrown = call.call_super();
    call.thread().set<jmem::Ref>(call.self(), call.thread().class_of(call.self()).field(0), call[0].reference());
    return thrown;
  };
  const jmem::ClassBehavior behavior{.constructors = {{2, link}}};
  return jmem::define_class(
      thread, {.name = "Bulky", .fields = fields, .behavior = std::make_shared<jmem::ClassBehavior>(behavior)});
}

}  // namespace

void execute(const op::Use& op, NativeMachine& machine) {
  finish(machine, observe_events(machine, [&](NativeScripts& scripts) {
           scripts.attempt(machine.memory.thread(), op.use.step());
           return jmem::Error::kNone;
         }));
}

void execute(const op::Race& op, NativeMachine& machine) {
  finish(machine,
         observe_events(machine, [&](NativeScripts& scripts) { return scripts.race(machine.memory.thread(), op); }));
}

void execute(const op::Construct& op, NativeMachine& machine) {
  const auto type = static_cast<int>(op.type.index);
  if (!machine.applicable(machine.trace.scripted[type].is_instantiable())) {
    return;
  }
  jmem::Local parcel(machine.memory.thread());
  const jmem::Error error = observe_events(machine, [&](NativeScripts& scripts) {
    parcel = machine[op.from];
    scripts.attempt(machine.memory.thread(), {Verb::new_, type, type}, &parcel);
    return jmem::Error::kNone;
  });
  machine.observe(parcel);
  machine[op.to] = parcel;
  finish(machine, error);
}

void execute(const op::Deserialise& op, NativeMachine& machine) {
  const auto type = static_cast<int>(op.type.index);
  const ScriptedClasses declared = machine.trace.scripted;
  if (machine.applicable(declared[type].is_instantiable() && is_serializable(declared, type))) {
    finish(machine, observe_events(machine, [&](NativeScripts& scripts) {
             scripts.deserialise(machine.memory.thread(), type);
             return jmem::Error::kNone;
           }));
  }
}

void execute(const op::ConstructUntilFull& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  const jmem::Class*& bulky = machine.area<InitialisationArea>().bulky;
  const auto type = bulky != nullptr ? bulky : define_bulky(thread);
  bulky = type.ok() ? type.value() : nullptr;
  jmem::Local head(thread);
  std::int64_t evaluated = 0;
  const auto arguments = [&] { return std::array<jmem::Argument, 2>{head, ++evaluated}; };
  const auto last = machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    jmem::Local made(thread);
    const jmem::Thrown thrown = type.ok() ? jmem::create(thread, *bulky, made, arguments) : type.error();
    head = made.get();
    return thrown ? NativeMemory::thrown(thrown.error) : NativeMemory::Created{};
  });
  machine.out.value(evaluated);
  machine.finish_allocating(last);
}

void add_initialisation_handlers(std::vector<NativeMachine::Handler>& handlers) {
  in_process::add_handlers<NativeMemory>(handlers, op::InitialisationOperations{});
}

}  // namespace jmemcheck::native
