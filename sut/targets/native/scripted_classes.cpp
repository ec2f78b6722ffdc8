#include "sut/targets/native/scripted_classes.hpp"

#include <algorithm>
#include <latch>

#include "jmem/classes/member_lookup.hpp"
#include "jmem/classes/pool_builder.hpp"
#include "jmem/threads/vm_thread.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Local;
using jmem::Thread;
using jmem::Thrown;

// In the order of ThrowableKind. The runtime knows an Error by its name, so their hierarchy can be flat.
constexpr std::array<std::string_view, 5> helper_names{"java.lang.RuntimeException", "java.lang.Exception",
                                                       "java.lang.Throwable", "java.lang.Error", "ScriptedObject"};
constexpr std::size_t root_helper = 4;
constexpr std::size_t transient_position = 1;

// Statics carry the number of their class, so that none hides another.
std::string static_name(Verb verb, int owner) {
  return (verb == Verb::get_constant ? 'c' : 'v') + std::to_string(owner);
}

bool is_exhaustion(jmem::Error error) {
  return error == jmem::Error::kStackOverflow || jmem::describe(error).throwable == "java.lang.OutOfMemoryError";
}

}  // namespace

struct NativeScripts::Race {
  explicit Race(int threads) : arrived(threads) {}

  // Gives the other threads the time to reach the class that this one is initialising.
  void linger(Thread& thread) const {
    const jmem::SafeRegion safe(thread);
    arrived.wait();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

  std::latch opened{1};
  bool called_off = false;
  std::latch arrived;
  // Indexed by the number in events, and guarded by mutex_.
  std::array<const Thread*, op::Race::max_threads + 1> racers{};
};

jmem::Error NativeScripts::define_classes() {
  while (helpers_.size() < helper_names.size()) {
    constexpr std::array held{jmem::Kind::kReference};
    const auto defined = runtime_.classes().define({.name = helper_names.at(helpers_.size()), .fields = held});
    if (!defined.ok()) {
      return defined.error();
    }
    helpers_.push_back(defined.value());
  }
  while (classes_.size() < declared_.size()) {
    const auto defined = define(static_cast<int>(classes_.size()));
    if (!defined.ok()) {
      return defined.error();
    }
    classes_.push_back(defined.value());
  }
  return jmem::Error::kNone;
}

jmem::Result<const jmem::Class*> NativeScripts::define(int index) {
  const ScriptedClass& type = declared_[index];
  std::vector<const jmem::Class*> interfaces(type.interfaces.size());
  std::ranges::transform(type.interfaces, interfaces.begin(), [&](int parent) { return classes_[parent]; });
  const jmem::Class* superclass = type.superclass ? classes_[*type.superclass] : helpers_[root_helper];
  constexpr std::array fields{jmem::Kind::kInt, jmem::Kind::kInt};

  jmem::ConstantPoolBuilder pool;
  const std::string variable = static_name(Verb::get, index);
  const std::string constant = static_name(Verb::get_constant, index);
  const std::array<jmem::StaticDefinition, 2> statics{
      {{jmem::Kind::kInt, {variable, "I"}},
       {jmem::Kind::kInt,
        {constant, "I"},
        pool.number(jmem::ClassFile::Tag::int_value, ScriptedClass::constant_value(index))}}};
  return runtime_.classes().define({.name = scripted_name(index),
                                    .superclass = type.is_interface ? nullptr : superclass,
                                    .fields = std::span(fields).first(type.is_interface ? 0 : fields.size()),
                                    .flags = {.is_interface = type.is_interface,
                                              .is_abstract = type.is_abstract,
                                              .declares_default_methods = type.has_default_method},
                                    .interfaces = interfaces,
                                    .statics = statics,
                                    .behavior = std::make_shared<jmem::ClassBehavior>(behavior_of(index)),
                                    .constants = pool.constants()});
}

jmem::ClassBehavior NativeScripts::behavior_of(int index) {
  const ScriptedClass& type = declared_[index];
  jmem::ClassBehavior behavior{.serializable = type.serializable};
  if (type.initialiser) {
    behavior.static_initializer = [this, index, &script = *type.initialiser](Thread& thread, const jmem::Class&) {
      log(thread, {EventKind::initialiser_began, index});
      if (race_ != nullptr) {
        race_->linger(thread);
      }
      const Thrown thrown = run_script(thread, script, index, nullptr);
      if (!thrown) {
        log(thread, {EventKind::initialiser_ended, index});
      }
      return thrown;
    };
  }
  if (type.is_interface) {
    return behavior;
  }
  behavior.transient_fields = {transient_position};
  behavior.instance_initializer = [this, index, &type](Thread& thread, const Local& self) {
    return run_script(thread, type.constructor, index, &self);
  };
  const auto with_arguments = [this, index, &type](jmem::Construction& call) {
    log(call.thread(), {EventKind::constructor_began, index, static_cast<std::int32_t>(call[1].bits())});
    if (const Thrown thrown = type.superclass ? call.call_super({call[0], call[1].bits() + 1}) : call.call_super()) {
      return thrown;
    }
    if (!type.superclass) {
      call.thread().set<jmem::Ref>(call.self(), helpers_[root_helper]->field(0), call[0].reference());
    }
    log(call.thread(), {EventKind::constructor_ended, index});
    return Thrown{};
  };
  behavior.constructors = {{2, with_arguments}, {0, [](jmem::Construction& call) { return call.call_this({0, 0}); }}};
  return behavior;
}

Thrown NativeScripts::run_script(Thread& thread, std::span<const Step> script, int owner, const Local* self) {
  for (const Step step : script) {
    if (quiet_ || (race_ != nullptr && step.is_skipped_in_race(owner))) {
      continue;
    }
    if (step.caught) {
      attempt(thread, step);
    } else if (const Thrown thrown = run_step(thread, step, owner, self)) {
      return thrown;
    }
  }
  return {};
}

Thrown NativeScripts::run_step(Thread& thread, Step step, int owner, const Local* self) {
  if (step.is_use()) {
    return use(thread, step, nullptr);
  }
  if (step.verb == Verb::throw_) {
    return raise(thread, step.thrown);
  }
  if (step.verb == Verb::collect) {
    thread.collect(jmem::CollectionKind::kFull);
  } else if (self == nullptr) {
    jmem::set_static<std::int32_t>(classes_[owner]->statics()[0], ScriptedClass::assigned_value(owner));
  } else if (step.verb == Verb::assign) {
    set_fields(thread, *self, owner, ScriptedClass::assigned_value(owner));
  } else {
    call_override(thread, *self);
  }
  return {};
}

void NativeScripts::attempt(Thread& thread, Step use, Local* parcel) {
  if (const Thrown thrown = this->use(thread, use, parcel)) {
    log_caught(thread, thrown);
    if (parcel != nullptr) {
      *parcel = jmem::kNull;
    }
  }
}

Thrown NativeScripts::use(Thread& thread, Step use, Local* parcel) {
  const jmem::Class& type = *classes_[use.target];
  std::int32_t value = 0;
  Thrown thrown;
  switch (use.verb) {
    case Verb::new_:
      thrown = instantiate(thread, use.target, parcel);
      break;
    case Verb::new_abstract: {
      Local made(thread);
      thrown = jmem::new_object(thread, type, made);
      break;
    }
    case Verb::invoke:
    case Verb::for_name:
      thrown = jmem::initialize(thread, type);
      break;
    case Verb::array: {
      const auto array_class = jmem::array_class_of(thread, type);
      thrown = array_class.ok() ? thread.new_array(*array_class.value(), 1).error() : array_class.error();
      break;
    }
    case Verb::literal:
      thrown = jmem::class_object(thread, type).error();
      break;
    case Verb::instance_of:
      value = helpers_[root_helper]->is_subclass_of(type) ? 1 : 0;
      break;
    case Verb::load:
      thrown = jmem::link(thread, type);
      break;
    default:
      thrown = use_static(thread, use, value);
      break;
  }
  if (!thrown) {
    log(thread, {EventKind::use_completed, use.target, value});
  }
  return thrown;
}

Thrown NativeScripts::use_static(Thread& thread, Step use, std::int32_t& value) {
  const jmem::StaticField& field =
      *jmem::find_field(*classes_[use.via], {static_name(use.verb, use.target), "I"}).value().static_field;
  if (const Thrown thrown = jmem::initialize(thread, *field.owner)) {
    return thrown;
  }
  if (use.verb == Verb::put) {
    jmem::set_static<std::int32_t>(field, ScriptedClass::put_value(use.target));
  } else {
    value = jmem::get_static<std::int32_t>(field);
  }
  return {};
}

Thrown NativeScripts::instantiate(Thread& thread, int type, Local* parcel) {
  Local made(thread);
  const Thrown thrown = jmem::create(thread, *classes_[type], made, [&] {
    log(thread, {EventKind::argument_evaluated, type});
    return std::array{parcel != nullptr ? jmem::Argument(*parcel) : 0, jmem::Argument(constructor_argument)};
  });
  if (!thrown) {
    report_fields(thread, made);
    if (parcel != nullptr) {
      *parcel = thread.get<jmem::Ref>(made, helpers_[root_helper]->field(0));
    }
  }
  return thrown;
}

Thrown NativeScripts::raise(Thread& thread, ThrowableKind kind) {
  log(thread, {EventKind::throwing, 0, static_cast<int>(kind)});
  if (kind == ThrowableKind::out_of_memory) {
    const auto longs = jmem::array_class_of(thread, jmem::Kind::kLong);
    const jmem::Error error = longs.ok() ? thread.new_array(*longs.value(), int_max).error() : longs.error();
    // Whether the runtime may grant that is for the requirements on arrays to say.
    return error == jmem::Error::kNone ? jmem::Error::kHeapSpace : error;
  }
  const auto throwable = thread.new_instance(*helpers_[static_cast<std::size_t>(kind)]);
  return throwable.ok() ? Thrown::object_of_program(throwable.value()) : throwable.error();
}

jmem::Error NativeScripts::race(Thread& starter, const op::Race& race) {
  const auto count = static_cast<int>(race.threads.value);
  Race under_way(count);
  race_ = &under_way;
  const auto run = [&](Thread& thread, int number) {
    {
      const jmem::SafeRegion safe(thread);
      under_way.opened.wait();
      const std::lock_guard lock(mutex_);
      under_way.racers.at(number) = &thread;
    }
    if (under_way.called_off) {
      return;
    }
    log(thread, {EventKind::arrived});
    under_way.arrived.count_down();
    if (const Step use = race.use_of(number); !use.is_skipped_in_race(use.target)) {
      attempt(thread, use);
    }
    // A thread that is slow to start may get the same address.
    const std::lock_guard lock(mutex_);
    under_way.racers.at(number) = nullptr;
  };
  std::vector<std::unique_ptr<jmem::VmThread>> threads;
  jmem::Error error = jmem::Error::kNone;
  for (int number = 1; number <= count && error == jmem::Error::kNone; ++number) {
    auto started = jmem::VmThread::start(runtime_, [&, number](Thread& thread, auto&) { run(thread, number); });
    error = started.error();
    if (started.ok()) {
      threads.push_back(std::move(started).value());
    }
  }
  under_way.called_off = error != jmem::Error::kNone;
  under_way.opened.count_down();
  for (const auto& thread : threads) {
    thread->join(starter);
  }
  race_ = nullptr;
  return error;
}

void NativeScripts::deserialise(Thread& thread, int type) {
  Thrown thrown;
  for (std::optional<int> ancestor = type; ancestor && !thrown; ancestor = declared_[*ancestor].superclass) {
    thrown = use(thread, {Verb::for_name, *ancestor, *ancestor}, nullptr);
  }
  jmem::SerializedGraph graph;
  Local copy(thread);
  thrown = thrown ? thrown : serialise_quietly(thread, type, graph);
  thrown = thrown ? thrown : graph.read(thread, copy);
  thrown ? log_caught(thread, thrown) : report_fields(thread, copy);
}

Thrown NativeScripts::serialise_quietly(Thread& thread, int type, jmem::SerializedGraph& graph) {
  Local original(thread);
  quiet_ = true;
  const Thrown thrown = jmem::create(thread, *classes_[type], original, [] { return jmem::Arguments(); });
  quiet_ = false;
  if (thrown) {
    return thrown;
  }
  for (std::optional<int> owner = type; owner; owner = declared_[*owner].superclass) {
    set_fields(thread, original, *owner, ScriptedClass::serialised_value(*owner));
  }
  return graph.write(thread, original);
}

int NativeScripts::number_of(const jmem::Class& type) const {
  return static_cast<int>(std::ranges::find(classes_, &type) - classes_.begin());
}

void NativeScripts::set_fields(Thread& thread, jmem::Ref object, int owner, std::int32_t value) const {
  for (const jmem::Field field : classes_[owner]->declared_fields()) {
    thread.set<std::int32_t>(object, field, value);
  }
}

// Dispatches on the class that the object's header names.
void NativeScripts::call_override(Thread& thread, jmem::Ref object) {
  const jmem::Class* type = &thread.class_of(object);
  while (!declared_[number_of(*type)].overrides && type->superclass() != helpers_[root_helper]) {
    type = type->superclass();
  }
  log(thread,
      {EventKind::override_ran, number_of(*type), thread.get<std::int32_t>(object, type->declared_fields()[0])});
}

void NativeScripts::report_fields(Thread& thread, jmem::Ref object) {
  for (const jmem::Class* type = &thread.class_of(object); type != helpers_[root_helper]; type = type->superclass()) {
    const auto held = [&](std::size_t at) { return thread.get<std::int32_t>(object, type->declared_fields()[at]); };
    log(thread, {EventKind::field_held, number_of(*type), held(0)});
    log(thread, {EventKind::transient_held, number_of(*type), held(transient_position)});
  }
}

void NativeScripts::log(const Thread& thread, Event event) {
  const std::lock_guard lock(mutex_);
  if (race_ != nullptr) {
    event.thread = static_cast<int>(std::ranges::find(race_->racers, &thread) - race_->racers.begin());
  }
  if (!quiet_) {
    events_.push_back(event.encode());
  }
}

void NativeScripts::log_caught(const Thread& thread, const Thrown& thrown) {
  Caught caught{ThrowableKind::other, thrown.error == jmem::Error::kExceptionInInitializer};
  const jmem::Error error = caught.wrapped ? thrown.cause : thrown.error;
  if (error == jmem::Error::kThrown) {
    const auto found = std::ranges::find(helpers_, &thread.class_of(thrown.object));
    caught.kind = static_cast<ThrowableKind>(found - helpers_.begin());
  } else if (error == jmem::Error::kNoClassDefFound) {
    caught.kind = ThrowableKind::no_class_def_found;
  } else if (error == jmem::Error::kInstantiation) {
    caught.kind = ThrowableKind::instantiation;
  } else if (is_exhaustion(error) || (error == jmem::Error::kInvalidClass && is_exhaustion(thrown.cause))) {
    caught.kind = ThrowableKind::out_of_memory;
  }
  log(thread, {EventKind::caught, 0, caught.encode()});
}

}  // namespace jmemcheck::native
