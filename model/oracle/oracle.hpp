// The entry to the model.
#pragma once

#include "model/contract/observation.hpp"
#include "model/contract/trace.hpp"
#include "model/oracle/judgement.hpp"

namespace jmemcheck::model {

struct State;

// Holds each observation against the outcomes that are allowed, and counts the checks in `tally`.
Judgement judge(const Trace& trace, const TargetTraits& traits, const Execution& execution, Tally& tally);

// Advances `state` as if the operation met no exhaustion, so that a generator can choose operands that will matter.
// An operation with a body has no effect of its own here.
void predict(const Operation& operation, State& state);

}  // namespace jmemcheck::model
