// What holds for every operation that starts threads.
#pragma once

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

// The outcome must be `ok` or an OutOfMemoryError, which is always allowed: the model cannot know what the system has
// left. Says whether it is `ok`.
bool judge_start(Judge& judge);

// Whether an OutOfMemoryError could be for nothing but a stack.
bool is_only_stack_at_stake(const State& state);

}  // namespace jmemcheck::model
