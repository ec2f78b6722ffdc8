// What holds for every operation that takes room on the heap.
#pragma once

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

// The current outcome is an OutOfMemoryError. That is right where the heap may be full, and breaks HEAP-07 where the
// live objects and the request together are small.
void judge_exhaustion(Judge& judge, Footprint request);

// The outcome must be `ok` or an OutOfMemoryError. Says whether the request was granted.
bool judge_request(Judge& judge, Footprint request);

// As judge_request, and a granted request must yield a reference to a new object of that type and length.
bool judge_creation(Judge& judge, Requirement requirement, Type type, std::int64_t length, Footprint request);

// For an operation that creates up to `wanted` things and observes how many it did. The outcome must be `ok` with all
// of them, or an OutOfMemoryError with fewer, which the caller judges once it has added them to the state.
std::int64_t take_progress(Judge& judge, std::int64_t wanted);

// HEAP-09, if the outcome is an OutOfMemoryError for an array of this length.
void judge_exhaustion_message(Judge& judge, std::int64_t length);

// HEAP-14: `live` is no more than the heap limit.
void judge_heap_limit(Judge& judge, Footprint live);

// What a crash or a hang breaks, in an operation that needs `request` at one time and `turnover` in all.
Requirement at_stake_in_allocation(const State& state, Footprint request, Footprint turnover);
inline Requirement at_stake_in_allocation(const State& state, Footprint request) {
  return at_stake_in_allocation(state, request, request);
}

}  // namespace jmemcheck::model
