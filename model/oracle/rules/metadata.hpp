// What holds for every operation that takes room for class metadata.
#pragma once

#include "model/oracle/judge.hpp"
#include "model/oracle/state/method_area.hpp"

namespace jmemcheck::model {

// The current outcome is an OutOfMemoryError. That is right where the heap or the method area may be full, and then a
// target with HotSpot's conventions must name the limit that it has met.
void judge_metadata_exhaustion(Judge& judge, const Metadata& request);

// What a crash or a hang breaks: META-05 if the request may not fit, and else `usual`.
Requirement at_stake_in_metadata(const State& state, const Metadata& request, Requirement usual);

}  // namespace jmemcheck::model
