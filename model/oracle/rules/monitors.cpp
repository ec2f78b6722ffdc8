#include "model/contract/operations/monitors.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

// A monitor belongs to its object, which is the same for every thread and wherever it has been moved. Where the header
// can be seen, a lost lock is a fault of the mark word.
Requirement lock_integrity(const State& state) {
  return state.traits.capabilities.has(Capability::white_box) ? Requirement("LAY-03") : Requirement("HEAP-01");
}

const ThreadArea::Entry* entry_of(const State& state, Slot slot) {
  const auto& entries = state.area<ThreadArea>().entries;
  const auto found = std::ranges::find(entries, state.graph.id_in(slot), &ThreadArea::Entry::object);
  return found == entries.end() ? nullptr : &*found;
}

template <class MonitorOp>
struct MonitorRule {
  using Op = MonitorOp;
  static bool applies(const Op& op, const State& state) { return state.graph.find(op.object) != nullptr; }
  static Requirement at_stake(const Op& /*op*/, const State& state) { return lock_integrity(state); }
};

struct SynchronizedRule : MonitorRule<op::Synchronized> {
  static void judge_with_body(const Operation& operation, Judge& judge) {
    const Op op = operation.as<Op>();
    State& state = judge.state();
    judge.observe(operation);
    if (!applies(op, state)) {
      judge.require(Outcome::inapplicable);
      return;
    }
    judge.require(Outcome::ok);

    auto& entries = state.area<ThreadArea>().entries;
    entries.push_back({state.graph.id_in(op.object), state.area<ThreadArea>().thread});
    judge.judge_block(operation.body());
    const bool released = entries.back().released;
    entries.pop_back();

    judge.observe(operation);
    judge.require(Outcome::ok);
    const Word contenders = judge.take_value();
    const Word intruders = judge.take_value();
    if (contenders > static_cast<Word>(op.contenders.value) || intruders > contenders) {
      judge.fail_malformed(fmt::format("{} intruders among {} contenders", intruders, contenders));
    }
    if (contenders > 0 && !released) {
      judge.check("HEAP-01");
      if (intruders > 0) {
        judge.report({"HEAP-01", "no-exclusion", "another thread entered a monitor that this one held",
                      "every contender waits", fmt::format("{} of {} got in", intruders, contenders)});
      }
    }
  }
};

// Says whether the thread held the monitor.
bool judge_ownership(Slot object, Judge& judge) {
  const State& state = judge.state();
  const ThreadArea::Entry* const entry = entry_of(state, object);
  const bool is_owner = entry != nullptr && entry->thread == state.area<ThreadArea>().thread;
  judge.check(lock_integrity(state));
  // The exception is an object, for which there may be no room.
  if (is_owner || judge.seen().outcome != Outcome::out_of_memory) {
    const Outcome expected = is_owner ? Outcome::ok : Outcome::illegal_monitor_state;
    if (judge.seen().outcome != expected) {
      judge.fail({lock_integrity(state), "wrong-owner",
                  fmt::format("this thread {} the monitor of s{}", is_owner ? "holds" : "does not hold", object.index),
                  std::string(name_of(expected)), judge.describe_outcome()});
    }
  }
  return is_owner;
}

struct NotifyRule : MonitorRule<op::Notify> {
  static bool judge(const Op& op, Judge& judge) { return judge_ownership(op.object, judge); }
};

struct WaitRule : MonitorRule<op::Wait> {
  static bool judge(const Op& op, Judge& judge) { return judge_ownership(op.object, judge); }
  static void apply(const Op& op, State& state) {
    for (ThreadArea::Entry& entry : state.area<ThreadArea>().entries) {
      entry.released |= entry.object == state.graph.id_in(op.object);
    }
  }
};

// The last age that was read of each object.
struct Ages final : AreaState {
  struct Reading {
    Word age;
    Word collections;
  };
  std::unordered_map<ObjectId, Reading> of;
};

struct ReadLockAndAgeRule : MonitorRule<op::ReadLockAndAge> {
  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    judge.require(Outcome::ok);
    const Word hash = judge.take_value();
    const Word age = judge.take_value();
    const Word locked = judge.take_value();
    const Word collections = judge.take_value();

    const auto expect = [&](std::string_view part, Word expected, Word observed) {
      judge.check("LAY-03");
      if (observed != expected) {
        judge.report({"LAY-03", fmt::format("changed-{}", part),
                      fmt::format("the {} in the mark word of s{} changed", part, op.object.index),
                      std::to_string(expected), std::to_string(observed)});
      }
    };
    if (const auto known = state.graph[op.object].identity_hash) {
      expect("hash", static_cast<std::uint32_t>(*known), hash);
    }
    expect("lock", entry_of(state, op.object) != nullptr ? 1 : 0, locked);
    const auto [reading, is_first] = state.area<Ages>().of.try_emplace(state.graph.id_in(op.object));
    if (!is_first && reading->second.collections == collections) {
      expect("age", reading->second.age, age);
    }
    reading->second = {age, collections};
    return true;
  }
};

template <class PushOp>
struct PushRule {
  using Op = PushOp;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "HEAP-01"; }
  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    // Any thread may be refused, or find the heap taken by the others.
    const std::int64_t links = take_progress(judge, op.threads.value * op.rounds.value);
    ThreadArea::Chain& chain = state.area<ThreadArea>().chain;
    if (links > 0) {
      const Footprint added = state.footprint(object_array, 1) * links;
      chain = {chain.links + links, chain.footprint + added, std::is_same_v<Op, op::PushAtomically>, state.collections};
      state.allocated += added;
    }
    return true;
  }
};

struct DrainChainRule {
  using Op = op::DrainChain;
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    const ThreadArea::Chain& chain = state.area<ThreadArea>().chain;
    return chain.pushed_atomically && chain.collections < state.collections ? Requirement("HEAP-04")
                                                                            : Requirement("HEAP-01");
  }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    if (const std::int64_t links = judge.state().area<ThreadArea>().chain.links; links > 0) {
      judge.expect_value(at_stake(op, judge.state()), Kind::long_int, links,
                         [] { return "the number of links in the shared chain"; });
    } else if (judge.take_value() != 0) {
      judge.fail_malformed("links in a chain to which none were added");
    }
    return true;
  }
  static void apply(const Op& /*op*/, State& state) { state.area<ThreadArea>().chain = {}; }
};

}  // namespace

void add_monitor_rules(std::vector<RuleEntry>& table) {
  add_rules<SynchronizedRule, WaitRule, NotifyRule, ReadLockAndAgeRule, PushRule<op::PushLocked>,
            PushRule<op::PushAtomically>, DrainChainRule>(table);
}

}  // namespace jmemcheck::model
