// Threads that are started for their own sake: until there is no room for another, and without end.
#include "model/oracle/rules/thread_starts.hpp"

#include <fmt/core.h>

#include "model/contract/operations/threads.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

// A thread has a JVM stack and, where there are such, a native one. Which was lacking cannot be seen.
constexpr std::array<Requirement, 2> stack_creation{"STK-06", "NAT-02"};

struct HoldThreadsRule {
  using Op = op::HoldThreads;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "STK-06"; }
  static bool judge(const Op& op, Judge& judge) {
    const bool all_started = judge_start(judge);
    if (const std::int64_t started = take_progress(judge, op.count.value); started > 0) {
      ThreadArea& area = judge.state().area<ThreadArea>();
      area.granted_stack = op.stack_bytes.value;
      if (!all_started && is_only_stack_at_stake(judge.state())) {
        area.most_at_once[op.stack_bytes.value] = std::max(area.most_at_once[op.stack_bytes.value], started);
      }
    }
    return true;
  }
};

struct CycleThreadsRule {
  using Op = op::CycleThreads;
  static Requirement at_stake(const Op& op, const State& state) {
    return state.area<ThreadArea>().granted_stack == op.stack_bytes.value ? Requirement("STK-11")
                                                                          : Requirement("STK-06");
  }

  static bool judge(const Op& op, Judge& judge) {
    const bool all_started = judge_start(judge);
    const std::int64_t started = take_progress(judge, op.count.value);
    const State& state = judge.state();
    ThreadArea& area = judge.state().area<ThreadArea>();
    const std::int64_t stack_bytes = op.stack_bytes.value;
    if (started > 0) {
      area.granted_stack = stack_bytes;
    }
    if (area.granted_stack != stack_bytes || !is_only_stack_at_stake(state)) {
      return true;
    }
    if (!all_started) {
      judge.report({"STK-11", "stack-not-released", "a thread could not be started although all before it have ended",
                    fmt::format("{} threads, one after another", op.count.value),
                    fmt::format("{} after {}", judge.describe_outcome(), started)});
    } else if (area.most_at_once.contains(stack_bytes) && started >= 2 * area.most_at_once[stack_bytes]) {
      // The limit was seen to bind, and these stacks together would have passed it.
      judge.check("STK-11");
    }
    return true;
  }
};

}  // namespace

bool is_only_stack_at_stake(const State& state) {
  return state.has_room_for({}) && !state.area<ThreadArea>().has_company();
}

bool judge_start(Judge& judge) {
  const Outcome outcome = judge.seen().outcome;
  if (outcome == Outcome::ok) {
    return true;
  }
  if (outcome != Outcome::out_of_memory) {
    const auto wrong_outcome = [&](Requirement requirement) {
      return Violation{requirement, "wrong-outcome", "starting a thread failed in a way that is not allowed",
                       "ok or OutOfMemoryError", judge.describe_outcome()};
    };
    judge.report(wrong_outcome(stack_creation[0]));
    judge.fail(wrong_outcome(stack_creation[1]));
  }
  if (is_only_stack_at_stake(judge.state())) {
    for (const Requirement requirement : stack_creation) {
      judge.check(requirement);
    }
  }
  return false;
}

void add_thread_start_rules(std::vector<RuleEntry>& table) { add_rules<HoldThreadsRule, CycleThreadsRule>(table); }

}  // namespace jmemcheck::model
