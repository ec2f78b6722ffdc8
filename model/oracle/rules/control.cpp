#include "model/contract/operations/control.hpp"

#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {
namespace {

struct MoveRule {
  using Op = op::Move;
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, state.graph.id_in(op.from)); }
};

struct DropRule {
  using Op = op::Drop;
  static void apply(const Op& op, State& state) { state.graph.hold(op.slot, ObjectId::null); }
};

struct RepeatRule {
  using Op = op::Repeat;
  static void judge_with_body(const Operation& operation, Judge& judge) {
    for (std::int64_t round = 0; round < operation.as<Op>().times.value; ++round) {
      round == 0 ? judge.judge_block(operation.body()) : judge.judge_further_round(operation.body());
    }
  }
};

}  // namespace

void add_control_rules(std::vector<RuleEntry>& table) { add_rules<MoveRule, DropRule, RepeatRule>(table); }

}  // namespace jmemcheck::model
