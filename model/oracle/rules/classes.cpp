#include "model/contract/operations/classes.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/metadata.hpp"
#include "model/oracle/state/reference_state.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

using Link = LoadedClass::Link;

const MethodArea& area_of(const State& state) { return state.area<MethodArea>(); }
MethodArea& area_of(State& state) { return state.area<MethodArea>(); }

template <class Operation>
struct OnClass {
  using Op = Operation;
  static bool applies(const Op& op, const State& state) { return area_of(state).find_class(op.type) != nullptr; }
};

template <class Operation>
struct OnLoader {
  using Op = Operation;
  static bool applies(const Op& op, const State& state) { return area_of(state).find_loader(op.loader) != nullptr; }
};

// Judges an OutOfMemoryError, after which the loader, if one is given, is spoilt.
bool ran_out(Judge& judge, const Metadata& request, ObjectId loader = ObjectId::null) {
  if (judge.seen().outcome == Outcome::stack_overflow) {
    judge.abandon("the stack overflowed in a class loader, so what that has recorded is unknown");
  }
  if (judge.seen().outcome != Outcome::out_of_memory) {
    return false;
  }
  judge_metadata_exhaustion(judge, request);
  if (loader != ObjectId::null) {
    area_of(judge.state()).spoil(loader);
  }
  return true;
}

// Judges an OutOfMemoryError in a definition, and keeps count of the definitions that the loader refuses.
bool ran_out_defining(Judge& judge, ObjectId loader_id) {
  MethodArea& area = area_of(judge.state());
  Loader& loader = area.loader(loader_id);
  const bool is_as_before = loader.refusals == 0 || loader.only_refused == &judge.operation();
  const std::int64_t refusals = std::exchange(loader.refusals, is_as_before ? 0 : loader.refusals);
  const bool has_run_out = ran_out(judge, area.of_loaded_class(), loader_id);
  loader.refusals = refusals;
  if (judge.seen().outcome != Outcome::ok) {
    ++loader.refusals;
    loader.only_refused = is_as_before ? &judge.operation() : nullptr;
  }
  return has_run_out;
}

[[noreturn]] void fail_outcome(Judge& judge, Requirement requirement, std::string why, Outcome expected) {
  judge.fail({requirement, "wrong-outcome", std::move(why), std::string(name_of(expected)), judge.describe_outcome()});
}

void expect_object(Judge& judge, Requirement requirement, ObjectId expected, const char* subject) {
  judge.require(Outcome::ok);
  judge.expect_value(requirement, Kind::reference, judge.state().graph.view(expected), [&] { return subject; });
}

void expect_new_object(Judge& judge, Requirement requirement) {
  judge.require(Outcome::ok);
  judge.expect_value(requirement, Kind::reference, ReferenceView{foreign_type}.encode(),
                     [] { return "the new object"; });
}

struct NewLoaderRule {
  using Op = op::NewLoader;
  static bool judge(const Op& /*op*/, Judge& judge) {
    if (ran_out(judge, area_of(judge.state()).of_loader())) {
      return false;
    }
    expect_new_object(judge, "HEAP-05");
    return true;
  }
  static void apply(const Op& op, State& state) {
    const bool has_parent = area_of(state).find_loader(op.parent) != nullptr;
    state.graph.hold(op.to,
                     area_of(state).add_loader(state, has_parent ? state.graph.id_in(op.parent) : ObjectId::null));
  }
};

// Whether the loader may have got the name from an ancestor, in resolving a reference of its own accord.
bool may_have_recorded(const State& state, Slot slot, std::int64_t name) {
  const Loader& loader = *area_of(state).find_loader(slot);
  const bool has_classes = std::ranges::count(loader.defined, ObjectId::null) < op::class_name_count;
  return loader.has_recorded[name] || (has_classes && area_of(state).distance_to(state.graph.id_in(slot), name));
}

struct DefineClassRule : OnLoader<op::DefineClass> {
  static bool is_taken(const Op& op, const State& state) {
    return area_of(state).find_loader(op.loader)->has_recorded[op.class_name.value];
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_metadata(state, area_of(state).of_loaded_class(),
                                is_taken(op, state) ? Requirement("META-03") : Requirement("META-02"));
  }

  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    const ObjectId loader = state.graph.id_in(op.loader);
    const std::int64_t name = op.class_name.value;
    const Outcome outcome = judge.seen().outcome;
    if (ran_out_defining(judge, loader)) {
      return false;
    }
    if (is_taken(op, state)) {
      judge.check("META-03");
      if (outcome != Outcome::linkage) {
        fail_outcome(judge, "META-03", fmt::format("the loader has a class L{} already", name), Outcome::linkage);
      }
      return false;
    }
    if (outcome == Outcome::linkage && may_have_recorded(state, op.loader, name)) {
      area_of(state).loader(loader).has_recorded[name] = true;
      return false;
    }
    if (outcome == Outcome::no_class_def_found || outcome == Outcome::no_such_field ||
        outcome == Outcome::no_such_method) {
      fail_outcome(judge, "CP-03", "a reference failed before anything used it", Outcome::ok);
    }
    expect_new_object(judge, "META-02");
    return true;
  }

  static void apply(const Op& op, State& state) {
    if (!is_taken(op, state)) {
      state.graph.hold(
          op.to, area_of(state).add_class(state, state.graph.id_in(op.loader), op.class_name.value, op.seed.value));
    }
  }
};

struct DefineDamagedRule : OnLoader<op::DefineDamaged> {
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    return at_stake_in_metadata(state, area_of(state).of_loaded_class(), "META-09");
  }
  // A VM may notice first that the name is taken.
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    const Outcome outcome = judge.seen().outcome;
    if (ran_out_defining(judge, state.graph.id_in(op.loader)) ||
        (outcome == Outcome::linkage && may_have_recorded(state, op.loader, op.class_name.value))) {
      return false;
    }
    judge.check("META-09");
    if (outcome != Outcome::class_format) {
      fail_outcome(judge, "META-09", "the class file breaks the format", Outcome::class_format);
    }
    return false;
  }
};

struct NewOfClassRule : OnClass<op::NewOfClass> {
  static bool judge(const Op& op, Judge& judge) {
    if (ran_out(judge, area_of(judge.state()).of_class() * (op.dimensions.value + 1))) {
      return false;
    }
    expect_new_object(judge, "HEAP-05");
    return true;
  }
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, area_of(state).add_instance(state, {state.graph.id_in(op.type), op.dimensions.value > 0}));
  }
};

struct ClassOfRule {
  using Op = op::ClassOf;
  static bool applies(const Op& op, const State& state) { return area_of(state).find_instance(op.object) != nullptr; }
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    return state.collections_at_last_full > 0 ? Requirement("META-06") : Requirement("META-02");
  }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    expect_object(judge, at_stake(op, state), area_of(state).find_instance(op.object)->type, "the object's class");
    return true;
  }
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, area_of(state).find_instance(op.object)->type);
  }
};

struct LoaderOfRule {
  using Op = op::LoaderOf;
  static bool applies(const Op& op, const State& state) {
    const Object* object = state.graph.find(op.object);
    return object != nullptr && (object->type.is_array() || area_of(state).find_class(op.object) != nullptr ||
                                 area_of(state).find_instance(op.object) != nullptr);
  }
  static Requirement at_stake(const Op& op, const State& state) {
    const ClassInstance* instance = area_of(state).find_instance(op.object);
    const bool is_array = instance != nullptr ? instance->is_array : state.graph[op.object].type.is_array();
    return is_array ? Requirement("META-04") : Requirement("META-02");
  }
  static ObjectId loader(const Op& op, State& state) {
    if (const ClassInstance* instance = area_of(state).find_instance(op.object)) {
      return area_of(state).loaded_class(instance->type).loader;
    }
    const LoadedClass* type = area_of(state).find_class(op.object);
    return type != nullptr ? type->loader : ObjectId::null;
  }
  static bool judge(const Op& op, Judge& judge) {
    expect_object(judge, at_stake(op, judge.state()), loader(op, judge.state()), "the defining loader");
    return true;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, loader(op, state)); }
};

struct InstanceOfRule : OnClass<op::InstanceOf> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "META-02"; }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    const ClassInstance* instance = area_of(state).find_instance(op.object);
    const bool is_one = instance != nullptr && !instance->is_array && instance->type == state.graph.id_in(op.type);
    judge.require(Outcome::ok);
    judge.expect_value("META-02", Kind::boolean, is_one ? 1 : 0, [] { return "instanceof"; });
    return false;
  }
};

// Tells apart the threads that take turns with the slots.
std::uint64_t current_thread(const State& state) {
  const auto& threads = state.area<ThreadArea>();
  return threads.thread == 0 ? 0 : threads.threads_ended << 8 | threads.thread;
}

// What a wrong value of the variable breaks, by what has happened since it was written.
Requirement blame_static(const State& state, const LoadedClass& type, Kind kind) {
  const LoadedClass::Static& variable = type.statics[static_cast<std::size_t>(kind)];
  if (variable.collections < state.collections) {
    return "META-06";
  }
  if (variable.writer && *variable.writer != current_thread(state)) {
    return "META-01";
  }
  return area_of(state).has_namesake(type) ? Requirement("META-02") : Requirement("OBJ-02");
}

void note_write(State& state, Slot slot, Kind kind, Word value) {
  area_of(state).loaded_class(state.graph.id_in(slot)).statics[static_cast<std::size_t>(kind)] = {
      value, state.collections, current_thread(state)};
}

struct GetStaticRule : OnClass<op::GetStatic> {
  static Requirement at_stake(const Op& op, const State& state) {
    return blame_static(state, *area_of(state).find_class(op.type), op.kind.kind());
  }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    judge.require(Outcome::ok);
    judge.expect_value(at_stake(op, state), op.kind.kind(),
                       area_of(state).find_class(op.type)->statics[op.kind.code].value,
                       [&] { return fmt::format("the static {} of s{}", name_of(op.kind.kind()), op.type.index); });
    return false;
  }
};

struct PutStaticRule : OnClass<op::PutStatic> {
  static void apply(const Op& op, State& state) { note_write(state, op.type, op.kind.kind(), op.value.bits); }
};

struct GetStaticRefRule : OnClass<op::GetStaticRef> {
  static Requirement at_stake(const Op& op, const State& state) {
    return blame_static(state, *area_of(state).find_class(op.type), Kind::reference);
  }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    expect_object(judge, at_stake(op, state), area_of(state).static_reference(state.graph.id_in(op.type)),
                  "the static reference");
    return true;
  }
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, area_of(state).static_reference(state.graph.id_in(op.type)));
  }
};

struct PutStaticRefRule : OnClass<op::PutStaticRef> {
  static void apply(const Op& op, State& state) {
    note_write(state, op.type, Kind::reference, 0);
    MethodArea::set_static_reference(state, state.graph.id_in(op.type), state.graph.id_in(op.from));
  }
};

struct LoadConstantRule : OnClass<op::LoadConstant> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "CP-01"; }
  static bool judge(const Op& op, Judge& judge) {
    const LoadedClass& type = *area_of(judge.state()).find_class(op.type);
    judge.require(Outcome::ok);
    judge.expect_value("CP-01", op.kind.kind(), op::class_constant(type.name, type.seed, op.kind.kind()),
                       [&] { return fmt::format("the {} constant of s{}", name_of(op.kind.kind()), op.type.index); });
    return false;
  }
};

struct ResolveRule : OnClass<op::Resolve> {
  static Requirement at_stake(const Op& op, const State& state) {
    const LoadedClass& user = *area_of(state).find_class(op.type);
    const bool may_fail = op.use.value >= Op::missing_field || user.links[op.class_name.value] == Link::failed ||
                          !area_of(state).distance_to(user.loader, op.class_name.value);
    return at_stake_in_metadata(state, area_of(state).of_class(),
                                may_fail ? Requirement("CP-03") : Requirement("CP-02"));
  }

  static bool judge(const Op& op, Judge& judge) {
    MethodArea& area = area_of(judge.state());
    LoadedClass& user = area.loaded_class(judge.state().graph.id_in(op.type));
    if (ran_out(judge, area.of_class(), user.loader) || !judge_link(op, judge, user)) {
      return false;
    }
    if (op.use.value >= Op::missing_field) {
      const Outcome expected = op.use.value == Op::missing_field ? Outcome::no_such_field : Outcome::no_such_method;
      judge.check("CP-03");
      if (judge.seen().outcome != expected) {
        fail_outcome(judge, "CP-03", "the class has no such member", expected);
      }
      return false;
    }
    judge.require(Outcome::ok);
    const ObjectId found = judge_entity(op, judge, user);
    judge_result(op, judge, user, area.loaded_class(found));
    expect_object(judge, "CP-02", found, "the resolved class");
    judge.state().graph.hold(op.to, found);
    return false;
  }

  // Says whether the reference to the class is resolved.
  static bool judge_link(const Op& op, Judge& judge, LoadedClass& user) {
    MethodArea& area = area_of(judge.state());
    const std::int64_t name = op.class_name.value;
    Link& link = user.links[name];
    const bool has_failed = judge.seen().outcome == Outcome::no_class_def_found;
    if (link == Link::failed || !area.distance_to(user.loader, name)) {
      judge.check("CP-03");
      if (!has_failed) {
        fail_outcome(judge, "CP-03",
                     link == Link::failed ? "this reference has failed before" : "no loader has that class",
                     Outcome::no_class_def_found);
      }
    } else if (has_failed && link != Link::may_have_failed) {
      fail_outcome(judge, "CP-02", "the class was there all along, or was resolved before", Outcome::ok);
    }
    link = has_failed ? Link::failed : Link::resolved;
    area.loader(user.loader).has_recorded[name] |= !has_failed;
    return !has_failed;
  }

  // Which ancestor's class a name stands for depends on when it was first asked for. It is learnt on first sight.
  static ObjectId judge_entity(const Op& op, Judge& judge, const LoadedClass& user) {
    MethodArea& area = area_of(judge.state());
    const Word parents = judge.take_value();
    const ObjectId found = area.defined_above(user.loader, op.class_name.value, parents);
    ObjectId& known = area.loader(user.loader).known[op.class_name.value];
    if (found == ObjectId::null || (known != ObjectId::null && found != known)) {
      judge.fail({known == ObjectId::null ? Requirement("META-02") : Requirement("CP-02"), "wrong-entity",
                  fmt::format("the name L{} resolved to the wrong class", op.class_name.value),
                  known == ObjectId::null ? "one that an ancestor defined" : "the one that it stood for before",
                  fmt::format("that of the loader {} parents up", static_cast<std::int64_t>(parents))});
    }
    return known = found;
  }

  static void judge_result(const Op& op, Judge& judge, const LoadedClass& user, const LoadedClass& other) {
    const auto constant = [](const LoadedClass& type) {
      return op::class_constant(type.name, type.seed, Kind::long_int);
    };
    if (op.use.value == Op::static_method) {
      judge.expect_value("STK-10", Kind::long_int, constant(other) + 2 * constant(user),
                         [] { return "the callee's constant plus twice the caller's"; });
    } else if (op.use.value == Op::static_field) {
      judge.expect_value(blame_static(judge.state(), other, Kind::long_int), Kind::long_int,
                         other.statics[static_cast<std::size_t>(Kind::long_int)].value,
                         [] { return "the other class's static long"; });
    } else if (judge.take_value() != 0) {
      judge.fail_malformed("a result where there is none");
    }
  }

  // Only predicts, for a target that resolves lazily and takes the nearest class.
  static void apply(const Op& op, State& state) {
    MethodArea& area = area_of(state);
    const std::int64_t name = op.class_name.value;
    LoadedClass& user = area.loaded_class(state.graph.id_in(op.type));
    const std::optional<Word> parents = area.distance_to(user.loader, name);
    if (!parents || user.links[name] == Link::failed) {
      user.links[name] = Link::failed;
      return;
    }
    Loader& loader = area.loader(user.loader);
    loader.has_recorded[name] = true;
    if (loader.known[name] == ObjectId::null) {
      loader.known[name] = area.defined_above(user.loader, name, *parents);
    }
    if (op.use.value < Op::missing_field) {
      state.graph.hold(op.to, loader.known[name]);
    }
  }
};

struct WatchClassRule : OnClass<op::WatchClass> {
  static bool judge(const Op& /*op*/, Judge& judge) {
    if (ran_out(judge, {})) {
      return false;
    }
    judge.require(Outcome::ok);
    return true;
  }
  static void apply(const Op& op, State& state) {
    area_of(state).watches[op.watch.value] = {state.graph.id_in(op.type), state.collections};
  }
};

// Unloading has no deadline, so a class that nothing holds may be either. A finaliser may bring a class back after the
// weak reference to it was cleared.
struct IsLoadedRule {
  using Op = op::IsLoaded;
  static bool applies(const Op& op, const State& state) {
    return area_of(state).watches[op.watch.value].type != ObjectId::null;
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "META-06"; }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    const MethodArea::Watched watched = area_of(state).watches[op.watch.value];
    judge.require(Outcome::ok);
    const bool is_loaded = judge.take_value() != 0;
    const bool is_tested = watched.collections < state.collections_at_last_full;
    if ((is_loaded && !is_tested) || !state.area<ReferenceState>().finalisables.empty() ||
        !area_of(state).is_held(watched.type)) {
      return false;
    }
    if (!is_loaded) {
      judge.fail({"META-06", "unloaded", "a class was unloaded while a slot led to it", "still loaded", "unloaded"});
    }
    judge.check("META-06");
    return false;
  }
};

}  // namespace

void add_class_rules(std::vector<RuleEntry>& table) {
  add_rules<NewLoaderRule, DefineClassRule, DefineDamagedRule, NewOfClassRule, ClassOfRule, LoaderOfRule,
            InstanceOfRule, GetStaticRule, PutStaticRule, GetStaticRefRule, PutStaticRefRule, LoadConstantRule,
            ResolveRule, WatchClassRule, IsLoadedRule>(table);
}

}  // namespace jmemcheck::model
