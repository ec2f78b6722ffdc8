// What holds wherever the collector shows that it took an object for dead, or an object comes back to the program.
#pragma once

#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/reference_state.hpp"

namespace jmemcheck::model {

// The part of a rule that is the same for a new reference and a new finalisable object.
template <class CreationOp>
struct WatcherCreationRule {
  using Op = CreationOp;
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    return at_stake_in_allocation(state, ReferenceState::object_footprint);
  }
  static bool judge(const Op& /*op*/, Judge& judge) {
    return judge_creation(judge, "HEAP-05", foreign_type, 0, ReferenceState::object_footprint);
  }
  // A stale pointer may keep all that it takes.
  static ObjectId create(State& state) {
    state.allocated_in_graph += ReferenceState::object_footprint;
    return state.create(foreign_type);
  }
};

// Whether the reference object has been strongly reachable since it was made. Requires that it is now.
bool was_always_held(const ReferenceState& known, const Reference& reference);

// Whether the collector was free to clear the reference at some moment since it last showed its referent.
bool collector_may_have_cleared(ReferenceState& known, const Reference& reference);

// The collector has cleared this soft or weak reference.
void judge_clearing(Judge& judge, Reference& reference);

// get() on this soft or weak reference, which a slot holds, gave its referent or null.
void judge_referent(Judge& judge, Reference& reference, bool is_present);

// The queue gave the reference with this serial number.
Reference& judge_arrival(Judge& judge, Word serial, std::int64_t queue);

// The remaining values are the news.
void judge_news(Judge& judge);

}  // namespace jmemcheck::model
