#include "model/oracle/initialisation/script_thread.hpp"

#include <algorithm>

namespace jmemcheck::model {
namespace {

constexpr Requirement defaults_and_constants = "INIT-01";
constexpr Requirement active_use_only = "INIT-02";
constexpr Requirement supertypes_first = "INIT-03";
constexpr Requirement wrapping = "INIT-05";
constexpr Requirement new_initialises = "OBJ-03";
constexpr Requirement no_abstract_instances = "OBJ-04";
constexpr Requirement constructor_order = "OBJ-05";
constexpr Requirement overrides_run = "OBJ-06";
constexpr Requirement deserialisation = "OBJ-11";

bool is_error(Caught throwable) { return throwable.wrapped || throwable.kind >= ThrowableKind::error; }

}  // namespace

bool ScriptThread::use(Step use) { return end_operation(run_use(use), active_use_only); }

bool ScriptThread::race(Step use) {
  expect({EventKind::arrived}, only_once);
  return end_operation(use.is_skipped_in_race(use.target) ? Completion{} : run_use(use), only_once);
}

bool ScriptThread::deserialise(int type) {
  for (std::optional<int> at = type; at; at = classes_[*at].superclass) {
    if (const Completion refusal = run_use({Verb::for_name, *at, *at})) {
      return end_operation(refusal, deserialisation);
    }
  }
  check(deserialisation);
  Instance copy{type, std::vector<std::int32_t>(type + 1)};
  std::vector<int> restored;
  std::optional<int> ancestor = type;
  for (; ancestor && is_serializable(classes_, *ancestor); ancestor = classes_[*ancestor].superclass) {
    restored.push_back(*ancestor);
  }
  if (Completion failure = ancestor ? run_constructor(*ancestor, 0, copy, deserialisation) : Completion{}) {
    // The library chooses what it throws in the place of the constructor's throwable.
    if (is_next(EventKind::caught)) {
      failure = Abrupt{Caught::decode(evidence_->events.next()->value), deserialisation};
    }
    return end_operation(failure, deserialisation);
  }
  const std::vector<std::int32_t> transients = copy.fields;
  for (const int owner : restored) {
    copy.fields[owner] = ScriptedClass::serialised_value(owner);
  }
  report_fields(copy, transients, deserialisation);
  return end_operation({}, deserialisation);
}

// JLS 12.4.2, whose step numbers these are.
ScriptThread::Completion ScriptThread::initialise(int type, Demand demand) {
  ClassState& state = states_[type];
  if (state.status == ClassStatus::uninitialised && rivals_ != nullptr && evidence_) {  // 2
    state = rivals_->wait_for(type, evidence_->events.thread(), evidence_->events.position()).value_or(state);
  }
  if (state.status == ClassStatus::erroneous) {  // 5
    check(failure_is_final);
    return Abrupt{{ThrowableKind::no_class_def_found}, failure_is_final};
  }
  if (state.status != ClassStatus::uninitialised) {  // 3 and 4
    if (classes_[type].initialiser && !demand.as_supertype) {
      check(only_once);
    }
    return {};
  }
  state.status = ClassStatus::being_initialised;  // 6
  Completion completion = initialise_supertypes(type, demand);
  if (!completion && classes_[type].initialiser) {
    completion = run_initialiser(type, demand);
  }
  state.status = completion ? ClassStatus::erroneous : ClassStatus::initialised;  // 7, 10 and 12
  return completion;
}

// Step 7. An interface initialises none of its supertypes.
ScriptThread::Completion ScriptThread::initialise_supertypes(int type, Demand demand) {
  const ScriptedClass& declared = classes_[type];
  if (declared.is_interface) {
    return {};
  }
  demand.as_supertype = true;
  const Completion completion = declared.superclass ? initialise(*declared.superclass, demand) : Completion{};
  return completion ? completion : initialise_superinterfaces(type, demand);
}

ScriptThread::Completion ScriptThread::initialise_superinterfaces(int type, Demand demand) {
  for (const int parent : classes_[type].interfaces) {
    Completion completion = initialise_superinterfaces(parent, demand);
    if (!completion && classes_[parent].has_default_method) {
      completion = initialise(parent, demand);
    }
    if (completion) {
      return completion;
    }
  }
  return {};
}

// Steps 9 and 11.
ScriptThread::Completion ScriptThread::run_initialiser(int type, Demand demand) {
  check(demand.as_supertype ? supertypes_first : demand.trigger);
  // A superinterface that is passed over says nothing against the use, for no VM before Java 8 initialised any.
  const bool out_of_order =
      demand.as_supertype && (classes_[type].is_interface || is_next(EventKind::initialiser_began));
  expect({EventKind::initialiser_began, type}, out_of_order ? supertypes_first : demand.trigger);
  states_[type].initialiser_began = true;
  Completion completion = run_script(*classes_[type].initialiser, type, nullptr);
  if (completion) {
    check(wrapping);
    // An Error that came from further down goes on under the requirement that gave rise to it.
    if (!is_error(completion->throwable)) {
      completion = Abrupt{{completion->throwable.kind, true}, wrapping};
    } else if (completion->throwable.kind < ThrowableKind::no_class_def_found) {
      completion->requirement = wrapping;
    }
  }
  if (rivals_ != nullptr && evidence_) {
    // The last event that the initialiser is sure to have logged lies before this position.
    rivals_->finished(type, evidence_->events.position());
  }
  if (!completion) {
    expect({EventKind::initialiser_ended, type}, only_once);
  }
  return completion;
}

ScriptThread::Completion ScriptThread::run_script(std::span<const Step> script, int owner, Instance* self) {
  for (const Step step : script) {
    if (rivals_ != nullptr && step.is_skipped_in_race(owner)) {
      continue;
    }
    const Completion completion = run_step(step, owner, self);
    if (step.caught) {
      catch_any(completion);
    } else if (completion) {
      return completion;
    }
  }
  return {};
}

ScriptThread::Completion ScriptThread::run_step(Step step, int owner, Instance* self) {
  const Requirement in_order = self == nullptr ? defaults_and_constants : constructor_order;
  switch (step.verb) {
    case Verb::assign:
      (self == nullptr ? states_[owner].static_value : self->fields[owner]) = ScriptedClass::assigned_value(owner);
      return {};
    case Verb::call:
      if (self != nullptr) {
        call_override(owner, *self);
      }
      return {};
    case Verb::collect:
      return {};
    case Verb::throw_:
      expect({EventKind::throwing, 0, static_cast<int>(step.thrown)}, in_order);
      return Abrupt{{step.thrown}, in_order};
    default:
      return run_use(step);
  }
}

ScriptThread::Completion ScriptThread::run_use(Step use) {
  if (use.verb == Verb::new_) {
    return instantiate(use.target);
  }
  if (use.verb == Verb::new_abstract) {
    return refuse_instance(use.target);
  }
  if (use.is_active_use()) {
    return use_static_member(use);
  }
  if (states_[use.target].status == ClassStatus::uninitialised && classes_[use.target].initialiser) {
    check(active_use_only);
  }
  expect({EventKind::use_completed, use.target}, active_use_only);
  return {};
}

// Only the class that declares the member is initialised. for_name does just that, and touches no member.
ScriptThread::Completion ScriptThread::use_static_member(Step use) {
  if (const Completion completion = initialise(use.target, {active_use_only})) {
    return completion;
  }
  ClassState& state = states_[use.target];
  const bool is_recursive = state.status == ClassStatus::being_initialised;
  std::int32_t value = 0;
  if (use.verb == Verb::get) {
    value = state.static_value;
  } else if (use.verb == Verb::get_constant) {
    value = ScriptedClass::constant_value(use.target);
  } else if (use.verb == Verb::put) {
    state.static_value = ScriptedClass::put_value(use.target);
  }
  const bool is_as_prepared = use.verb == Verb::get_constant || (use.verb == Verb::get && value == 0);
  if (is_as_prepared) {
    check(defaults_and_constants);
  }
  expect({EventKind::use_completed, use.target, value}, is_recursive ? only_once : active_use_only,
         is_as_prepared || is_recursive ? defaults_and_constants : only_once);
  return {};
}

// JLS 15.9.4.
ScriptThread::Completion ScriptThread::instantiate(int type) {
  if (const Completion completion = initialise(type, {new_initialises})) {
    return completion;
  }
  const bool is_recursive = states_[type].status == ClassStatus::being_initialised;
  expect({EventKind::argument_evaluated, type}, is_recursive ? only_once : new_initialises);
  Instance instance{type, std::vector<std::int32_t>(type + 1)};
  check(constructor_order);
  if (const Completion completion = run_constructor(type, constructor_argument, instance, constructor_order)) {
    return completion;
  }
  report_fields(instance, instance.fields, constructor_order);
  expect({EventKind::use_completed, type}, constructor_order);
  return {};
}

// JVMS 6.5 has `new` both initialise the class and refuse it, and does not say which comes first.
ScriptThread::Completion ScriptThread::refuse_instance(int type) {
  check(no_abstract_instances);
  const std::optional<Event> next = evidence_ ? evidence_->events.next() : std::nullopt;
  const bool is_refused_first =
      next && next->kind == EventKind::caught && next->value != Caught{ThrowableKind::no_class_def_found}.encode();
  const bool is_not_refused = next && next->kind == EventKind::use_completed;
  const Completion completion =
      is_refused_first || is_not_refused ? Completion{} : initialise(type, {no_abstract_instances});
  return completion ? completion : Abrupt{{ThrowableKind::instantiation}, no_abstract_instances};
}

// JLS 12.5.
ScriptThread::Completion ScriptThread::run_constructor(int type, std::int32_t argument, Instance& self,
                                                       Requirement requirement) {
  const ScriptedClass& declared = classes_[type];
  expect({EventKind::constructor_began, type, argument}, requirement);
  Completion completion;
  if (declared.superclass) {
    completion = run_constructor(*declared.superclass, argument + 1, self, constructor_order);
  }
  if (!completion) {
    completion = run_script(declared.constructor, type, &self);
  }
  if (!completion) {
    expect({EventKind::constructor_ended, type}, constructor_order);
  }
  return completion;
}

void ScriptThread::call_override(int caller, const Instance& self) {
  int owner = self.type;
  while (!classes_[owner].overrides && classes_[owner].superclass) {
    owner = *classes_[owner].superclass;
  }
  // Subclasses have the higher numbers.
  if (owner > caller) {
    check(overrides_run);
  }
  expect({EventKind::override_ran, owner, self.fields[owner]}, constructor_order,
         owner > caller ? overrides_run : constructor_order);
}

void ScriptThread::report_fields(const Instance& instance, std::span<const std::int32_t> transients,
                                 Requirement requirement) {
  for (std::optional<int> owner = instance.type; owner; owner = classes_[*owner].superclass) {
    expect({EventKind::field_held, *owner, instance.fields[*owner]}, requirement);
    expect({EventKind::transient_held, *owner, transients[*owner]}, requirement);
  }
}

bool ScriptThread::catch_any(const Completion& completion) {
  if (completion) {
    expect({EventKind::caught, 0, completion->throwable.encode()}, completion->requirement);
  }
  return completion.has_value();
}

bool ScriptThread::end_operation(const Completion& completion, Requirement requirement) {
  const bool was_thrown = catch_any(completion);
  if (evidence_ && evidence_->events.next()) {
    depart(std::nullopt, requirement, requirement);
  }
  return !was_thrown;
}

void ScriptThread::check(Requirement requirement) {
  if (evidence_) {
    evidence_->checks.push_back(requirement);
  }
}

bool ScriptThread::is_next(EventKind kind) const {
  const std::optional<Event> next = evidence_ ? evidence_->events.next() : std::nullopt;
  return next && next->kind == kind;
}

void ScriptThread::expect(Event event, Requirement to_occur, Requirement to_have_value) {
  if (!evidence_) {
    return;
  }
  event.thread = evidence_->events.thread();
  if (const std::optional<Event> next = evidence_->events.next(); !next || next->encode() != event.encode()) {
    depart(event, to_occur, to_have_value);
  }
  evidence_->events.advance();
}

// An initialiser that begins out of turn says more about the fault than what was expected in its place.
void ScriptThread::depart(std::optional<Event> expected, Requirement to_occur, Requirement to_have_value) const {
  const EventCursor& events = evidence_->events;
  const std::optional<Event> seen = events.next();
  Departure departure{to_occur, "wrong-event", describe(expected) + events.context(), describe(seen)};
  if (is_next(EventKind::initialiser_began) && seen->type < std::ssize(states_)) {
    const ClassState& state = states_[seen->type];
    if (state.status == ClassStatus::erroneous) {
      departure.requirement = failure_is_final;
    } else if (state.initialiser_began) {
      departure.requirement = only_once;
    } else if (to_occur != supertypes_first) {
      departure.requirement = active_use_only;
    }
  } else if (expected && is_next(expected->kind)) {
    departure.requirement = to_have_value;
    departure.symptom = "wrong-value";
  } else if (to_occur != only_once && is_next(EventKind::caught) &&
             seen->value == Caught{ThrowableKind::no_class_def_found}.encode() &&
             std::ranges::count(states_, ClassStatus::erroneous, &ClassState::status) > 0) {
    // The use has failed with a class that it does not initialise, or not yet.
    departure.requirement = active_use_only;
    departure.symptom = "failure-spreads";
  }
  throw departure;
}

}  // namespace jmemcheck::model
