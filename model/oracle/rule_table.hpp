// How a rule is written, and the table that holds one for each operation.
//
// A rule is a struct that names its operation as `Op` and has any of these static functions:
//
//   bool applies(const Op&, const State&)          false where the target must answer `inapplicable`
//   Requirement at_stake(const Op&, const State&)  what a crash, a hang or a wrong outcome here breaks
//   bool judge(const Op&, Judge&)                  judges the observation, and says whether the effect took place;
//                                                  without it the outcome must be `ok`, with no values
//   void apply(const Op&, State&)                  the effect
//
// A rule for an operation with a body has instead
//
//   void judge_with_body(const Operation&, Judge&)
#pragma once

#include <span>
#include <vector>

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

// At stake where nothing more particular is: the objects that the slots lead to stay what they were.
inline constexpr Requirement graph_integrity = "HEAP-02";

struct RuleEntry {
  void (*judge)(const Operation&, Judge&) = nullptr;
  void (*predict)(const Operation&, State&) = nullptr;
  Requirement (*at_stake)(const Operation&, const State&) = nullptr;
};

// Indexed by OpCode.
std::span<const RuleEntry> rule_table();

// Gives a rule its defaults and the signatures of a table entry.
template <class Rule>
struct RuleAdapter {
  using Op = typename Rule::Op;

  static bool applies([[maybe_unused]] const Op& op, [[maybe_unused]] const State& state) {
    if constexpr (requires { &Rule::applies; }) {
      return Rule::applies(op, state);
    }
    return true;
  }

  static void apply([[maybe_unused]] const Op& op, [[maybe_unused]] State& state) {
    if constexpr (requires { &Rule::apply; }) {
      Rule::apply(op, state);
    }
  }

  static void judge(const Operation& operation, Judge& judge) {
    if constexpr (requires { &Rule::judge_with_body; }) {
      Rule::judge_with_body(operation, judge);
    } else {
      const Op op = operation.as<Op>();
      judge.observe(operation);
      if (!applies(op, judge.state())) {
        judge.require(Outcome::inapplicable);
      } else if (takes_effect(op, judge)) {
        apply(op, judge.state());
      }
    }
  }

  static bool takes_effect([[maybe_unused]] const Op& op, Judge& judge) {
    if constexpr (requires { &Rule::judge; }) {
      return Rule::judge(op, judge);
    }
    judge.require(Outcome::ok);
    return true;
  }

  static void predict([[maybe_unused]] const Operation& operation, [[maybe_unused]] State& state) {
    if constexpr (requires { &Rule::apply; }) {
      if (const Op op = operation.as<Op>(); applies(op, state)) {
        apply(op, state);
      }
    }
  }

  static Requirement at_stake([[maybe_unused]] const Operation& operation, [[maybe_unused]] const State& state) {
    if constexpr (requires { &Rule::at_stake; }) {
      if (const Op op = operation.as<Op>(); applies(op, state)) {
        return Rule::at_stake(op, state);
      }
    }
    return graph_integrity;
  }
};

template <class... Rules>
void add_rules(std::vector<RuleEntry>& table) {
  ((table[code_of<typename Rules::Op>()] = {&RuleAdapter<Rules>::judge, &RuleAdapter<Rules>::predict,
                                            &RuleAdapter<Rules>::at_stake}),
   ...);
}

}  // namespace jmemcheck::model
