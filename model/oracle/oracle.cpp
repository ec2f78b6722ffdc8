#include "model/oracle/oracle.hpp"

#include "model/oracle/judge.hpp"
#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {

Judgement judge(const Trace& trace, const TargetTraits& traits, const Execution& execution, Tally& tally) {
  return Judge(trace, traits, execution, tally).judge_trace();
}

void predict(const Operation& operation, State& state) { rule_table()[operation.code].predict(operation, state); }

}  // namespace jmemcheck::model
