#include "model/contract/operations/initialisation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "model/oracle/initialisation/race.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"

namespace jmemcheck::model {
namespace {

struct ScriptedStates : AreaState {
  std::vector<ClassState> classes = std::vector<ClassState>(ScriptedClass::max_classes);
  // Heap or stack may run out at any point of the procedure, and leave a class erroneous or untouched. Unless a script
  // asked for that, the events are judged no further.
  bool are_unknown = false;
};

// A VM has no other excuse for leaving the course: JVMS 6.3 lets it run out of any kind of memory at any time. But not
// by running an initialiser within itself.
bool shows_unscripted_exhaustion(std::span<const Word> log) {
  constexpr std::int32_t exhaustion = Caught{ThrowableKind::out_of_memory}.encode();
  constexpr std::size_t byte_values = 256;
  std::bitset<byte_values> is_asked_for;
  std::bitset<byte_values> has_begun;
  for (const Word word : log) {
    const Event event = Event::decode(word);
    if (event.kind == EventKind::initialiser_began) {
      if (has_begun[event.type]) {
        return false;
      }
      has_begun[event.type] = true;
    }
    if (event.kind == EventKind::caught && event.value == exhaustion && !is_asked_for[event.thread]) {
      return true;
    }
    is_asked_for[event.thread] = event.kind == EventKind::throwing && event.value == exhaustion;
  }
  return false;
}

// Takes all values but the last `spared` as events, and lets `follow(states, log, checks)` judge them.
template <class Follow>
void judge_events(Judge& judge, std::size_t spared, Follow follow) {
  const std::span<const Word> values = judge.seen().values;
  const std::span<const Word> log = values.first(values.size() - std::min(spared, values.size()));
  for (std::size_t i = 0; i < log.size(); ++i) {
    judge.take_value();
  }
  auto& states = judge.state().area<ScriptedStates>();
  if (judge.seen().outcome == Outcome::inapplicable) {
    judge.require(Outcome::ok);
  }
  const Outcome outcome = judge.seen().outcome;
  states.are_unknown |=
      outcome == Outcome::out_of_memory || outcome == Outcome::stack_overflow || shows_unscripted_exhaustion(log);
  if (states.are_unknown) {
    return;
  }
  std::vector<Requirement> checks;
  try {
    follow(std::span(states.classes), log, checks);
  } catch (const Departure& departure) {
    const bool has_text = judge.seen().outcome != Outcome::ok;
    judge.fail({departure.requirement, std::string(departure.symptom),
                "the classes' events leave the course that the specification lays down", departure.expected,
                departure.observed + (has_text ? " [" + judge.describe_outcome() + ']' : "")});
  }
  for (const Requirement requirement : checks) {
    judge.check(requirement);
  }
}

// For an operation of one thread.
template <class Act>
void judge_thread(Judge& judge, std::size_t spared, Act act) {
  judge_events(judge, spared, [&](auto states, auto log, auto& checks) {
    ScriptThread thread(judge.state().scripted, states, ScriptThread::Evidence{{log, 0}, checks});
    act(thread);
  });
}

struct UseRule {
  using Op = op::Use;
  // The likeliest way to hang or to crash is to mishandle a recursive request.
  static Requirement at_stake(const Op& op, const State& state) {
    if (op.use.step().verb == Verb::new_abstract) {
      return "OBJ-04";
    }
    return state.has_room_for({}) ? Requirement("INIT-04") : Requirement("HEAP-06");
  }
  static bool judge(const Op& op, Judge& judge) {
    judge_thread(judge, 0, [&](ScriptThread& thread) { thread.use(op.use.step()); });
    return false;
  }
};

struct RaceRule {
  using Op = op::Race;
  static Requirement at_stake(const Op& op, const State& state) {
    std::vector<ClassState> states = state.area<ScriptedStates>().classes;
    return predict_race(op, state.scripted, states) ? Requirement("INIT-04") : Requirement("INIT-06");
  }
  static bool judge(const Op& op, Judge& judge) {
    judge_events(judge, 0, [&](auto states, auto log, auto& checks) {
      judge_race(op, judge.state().scripted, states, log, checks);
    });
    return false;
  }
};

struct ConstructRule {
  using Op = op::Construct;
  static bool applies(const Op& op, const State& state) { return state.scripted[op.type.index].is_instantiable(); }
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    return state.has_room_for({}) ? Requirement("OBJ-05") : Requirement("HEAP-06");
  }

  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    const auto type = static_cast<int>(op.type.index);
    std::optional<bool> completed;
    judge_thread(judge, 1, [&](ScriptThread& thread) { completed = thread.use({Verb::new_, type, type}); });
    const Word held = judge.take_value();
    const ObjectId passed = completed.value_or(held != 0) ? state.graph.id_in(op.from) : ObjectId::null;
    if (const Word expected = state.graph.view(passed); held != expected) {
      judge.note_expected(Kind::reference, expected, "the stored reference");
      judge.fail({"OBJ-05", "wrong-value", "the reference that the constructors passed up and stored is wrong",
                  describe_value(Kind::reference, expected), describe_value(Kind::reference, held)});
    }
    state.graph.hold(op.to, passed);
    return false;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, state.graph.id_in(op.from)); }
};

struct DeserialiseRule {
  using Op = op::Deserialise;
  static bool applies(const Op& op, const State& state) {
    const auto type = static_cast<int>(op.type.index);
    return state.scripted[type].is_instantiable() && is_serializable(state.scripted, type);
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "OBJ-11"; }
  static bool judge(const Op& op, Judge& judge) {
    // The library may wrap an OutOfMemoryError in anything.
    judge.state().area<ScriptedStates>().are_unknown |= !judge.state().has_room_for({});
    judge_thread(judge, 0, [&](ScriptThread& thread) { thread.deserialise(static_cast<int>(op.type.index)); });
    return false;
  }
};

struct ConstructUntilFullRule {
  using Op = op::ConstructUntilFull;
  static Footprint each(const State& state) {
    return state.footprint(Type::array_of(Kind::long_int), Op::long_fields + 1);
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, each(state) * op.count.value);
  }

  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    const std::int64_t made = take_progress(judge, op.count.value);
    state.allocated += each(state) * made;
    if (judge.seen().outcome == Outcome::out_of_memory) {
      judge.check("OBJ-07");
      judge_exhaustion(judge, each(state) * (made + 1));
    }
    if (const Word evaluated = judge.take_value(); evaluated != static_cast<Word>(made)) {
      judge.report({"OBJ-07", "wrong-value", "an argument was evaluated for an object that got no space",
                    fmt::format("{} evaluations, one for each object", made), std::to_string(evaluated)});
    }
    return false;
  }
};

}  // namespace

void add_initialisation_rules(std::vector<RuleEntry>& table) {
  add_rules<UseRule, RaceRule, ConstructRule, DeserialiseRule, ConstructUntilFullRule>(table);
}

}  // namespace jmemcheck::model
