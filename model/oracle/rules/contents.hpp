// What holds for every read of a field or an element: it gives what the model has in that cell.
#pragma once

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

Requirement at_stake_in_read(const State& state, const Object& object, std::int64_t index);

// The next value is that of one cell of the object in `slot`.
void judge_read(Judge& judge, Slot slot, std::int64_t index);

// The remaining values are those that op::Inspect describes.
void judge_surroundings(Judge& judge, Slot slot, std::size_t max_objects);

}  // namespace jmemcheck::model
