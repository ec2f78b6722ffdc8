#include <fmt/core.h>

#include <utility>

#include "model/contract/operations/threads.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

// What other threads did while the frames were on the stack.
struct Interference {
  bool ran;
  bool descended;
};

void judge_descent(Judge& judge, std::int64_t seed, Word frames, Interference others) {
  std::vector<std::uint32_t> values(frames);
  auto value = static_cast<std::uint32_t>(seed);
  for (std::uint32_t& kept : values) {
    kept = std::exchange(value, op::Descent::next(value));
  }
  std::uint32_t sites = 0;
  std::uint32_t locals = 0;
  for (; !values.empty(); values.pop_back()) {
    sites = op::Descent::fold(sites, op::Descent::site(values.back()));
    locals = op::Descent::fold(locals, values.back());
  }

  const auto expect = [&](Requirement requirement, Word expected, const char* symptom, const char* summary) {
    if (frames > 0) {
      judge.check(requirement);
    }
    if (const Word observed = judge.take_value(); observed != expected) {
      judge.report({requirement, symptom, summary, fmt::format("the sum {} over {} frames", expected, frames),
                    fmt::format("the sum {}", observed)});
    }
  };
  expect(others.ran ? Requirement("PC-01") : Requirement("PC-02"), sites, "wrong-path",
         "a frame did not resume where it had made its call");
  expect(others.descended ? Requirement("STK-01") : Requirement("STK-02"), locals, "wrong-local",
         "a frame's local variable changed during its call");
  ++judge.state().area<ThreadArea>().descents;
}

struct DescendRule {
  using Op = op::Descend;
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    const auto& area = state.area<ThreadArea>();
    return area.has_company() || area.threads_ended > 0 ? Requirement("STK-01") : Requirement("STK-02");
  }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    const Op op = operation.as<Op>();
    judge.observe(operation);
    if (judge.seen().outcome == Outcome::stack_overflow || judge.seen().outcome == Outcome::out_of_memory) {
      return;
    }
    judge.require(Outcome::ok);

    const ThreadArea& area = judge.state().area<ThreadArea>();
    const std::uint64_t ended = area.threads_ended;
    const std::uint64_t descended = area.threads_that_descended;
    judge.judge_block(operation.body());
    const Interference others{area.has_company() || area.threads_ended != ended,
                              area.has_rival_descent || area.threads_that_descended != descended};

    judge.observe(operation);
    judge.require(Outcome::ok);
    judge.expect_value(others.ran ? Requirement("PC-01") : Requirement("STK-03"), Kind::long_int, op.frames.value,
                       [] { return "the number of frames that returned"; });
    judge_descent(judge, op.seed.value, op.frames.value, others);
  }
};

struct DescendToOverflowRule {
  using Op = op::DescendToOverflow;
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    return state.area<ThreadArea>().has_rival_descent ? Requirement("STK-01") : Requirement("STK-04");
  }

  static bool judge(const Op& op, Judge& judge) {
    if (judge.seen().outcome == Outcome::stack_overflow || judge.seen().outcome == Outcome::out_of_memory) {
      return false;  // no room for the first frame
    }
    judge.require(Outcome::ok);
    const Word frames = judge.take_value();
    if (frames > Op::max_frames) {
      judge.fail_malformed(fmt::format("a descent of {} frames", frames));
    }
    const ThreadArea& area = judge.state().area<ThreadArea>();
    judge_descent(judge, op.seed.value, frames, {area.has_company(), area.has_rival_descent});
    return true;
  }
};

}  // namespace

void add_descent_rules(std::vector<RuleEntry>& table) { add_rules<DescendRule, DescendToOverflowRule>(table); }

}  // namespace jmemcheck::model
