// What holds for every operation that runs while frames of the trace are on the stack.
#pragma once

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

// What a frame takes beside its values. No VM that has been measured takes more.
inline constexpr std::int64_t most_frame_bytes = kib;

// Whether the operation and those that enclose it may have used up the stack, so that a StackOverflowError is in order.
bool stack_may_be_full(const Judge& judge, const Operation& operation);

// Observes the record before an operation's body, and says whether the body runs. It does not where the heap was full.
bool judge_entry(Judge& judge, const Operation& operation);

}  // namespace jmemcheck::model
