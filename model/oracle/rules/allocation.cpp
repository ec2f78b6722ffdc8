#include "model/oracle/rules/allocation.hpp"

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {

void judge_exhaustion(Judge& judge, Footprint request) {
  State& state = judge.state();
  if (judge.seen().collected) {
    state.collections_at_last_full = state.collections;
  }
  if (!state.has_room_for(request)) {
    judge.check("HEAP-06");
    return;
  }
  judge.check("HEAP-07");
  judge.report({"HEAP-07", "needless-exhaustion", "the heap ran out although little of it is live",
                fmt::format("ok: the live objects and the request take at most {} of {} bytes",
                            (state.live_footprint() + request).most_bytes, state.settings.max_heap_bytes()),
                judge.describe_outcome()});
}

bool judge_request(Judge& judge, Footprint request) {
  if (judge.seen().outcome == Outcome::out_of_memory) {
    judge_exhaustion(judge, request);
    return false;
  }
  judge.require(Outcome::ok);
  if (request.least_bytes > judge.state().heap_ceiling_bytes()) {
    judge_heap_limit(judge, request);
  }
  return true;
}

bool judge_creation(Judge& judge, Requirement requirement, Type type, std::int64_t length, Footprint request) {
  if (!judge_request(judge, request)) {
    return false;
  }
  const ReferenceView fresh{type, static_cast<std::int32_t>(length)};
  judge.expect_value(requirement, Kind::reference, fresh.encode(), [] { return "the new object"; });
  return true;
}

std::int64_t take_progress(Judge& judge, std::int64_t wanted) {
  const bool exhausted = judge.seen().outcome == Outcome::out_of_memory;
  if (!exhausted) {
    judge.require(Outcome::ok);
  }
  const Word done = judge.take_value();
  if (exhausted ? done > static_cast<Word>(wanted) : done != static_cast<Word>(wanted)) {
    judge.fail_malformed(fmt::format("{} after {} of {} objects", judge.describe_outcome(), done, wanted));
  }
  return static_cast<std::int64_t>(done);
}

// Between these two lengths lies the greatest that a VM allows, which depends on its header and alignment. The parallel
// collector may give up before the heap is quite full, and compiled code adds a cause to the message.
void judge_exhaustion_message(Judge& judge, std::int64_t length) {
  const bool is_too_long = length == int_max;
  if (judge.seen().outcome != Outcome::out_of_memory || (!is_too_long && length > int_max - 64) ||
      !judge.state().traits.capabilities.has(Capability::hotspot_conventions)) {
    return;
  }
  judge.check("HEAP-09");
  const std::string_view expected = is_too_long ? "Requested array size exceeds VM limit" : "Java heap space";
  const std::string_view message = judge.seen().text;
  if (!message.starts_with(expected) && (is_too_long || message != "GC overhead limit exceeded")) {
    judge.report({"HEAP-09", is_too_long ? "wrong-limit-message" : "wrong-message",
                  "an OutOfMemoryError has the wrong message", std::string(expected), judge.describe_outcome()});
  }
}

void judge_heap_limit(Judge& judge, Footprint live) {
  const State& state = judge.state();
  if (!state.traits.capabilities.has(Capability::heap_limit)) {
    return;
  }
  judge.check("HEAP-14");
  if (live.least_bytes > state.heap_ceiling_bytes()) {
    judge.report({"HEAP-14", "limit-exceeded", "the heap holds more than its limit",
                  fmt::format("OutOfMemoryError by {} bytes", state.settings.max_heap_bytes()),
                  fmt::format("at least {} bytes live", live.least_bytes)});
  }
}

Requirement at_stake_in_allocation(const State& state, Footprint request, Footprint turnover) {
  if (!state.has_room_for(request)) {
    return "HEAP-06";
  }
  // A heap that was never seen to collect may have died of its garbage.
  const bool needs_reuse = (state.allocated + turnover).most_bytes > state.assured_bytes();
  return state.collections == 0 && needs_reuse ? Requirement("HEAP-07") : graph_integrity;
}

}  // namespace jmemcheck::model
