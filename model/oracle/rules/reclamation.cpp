// The two things that a collector must do about references: clear soft ones before it gives up, and weak ones when it
// is asked to. Both are judged on many unconnected objects, because a conservative collector may keep any few.

#include <fmt/core.h>

#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/reference_state.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

constexpr Type byte_array = Type::array_of(Kind::byte);

// How many of so many dead objects any VM may keep.
std::int64_t most_retained(std::int64_t dead) { return 3 + dead / 8; }

// Whether so many survivors break the requirement. More than is usual, but no more than the target's stale pointers
// may keep, says nothing either way.
bool are_too_many(Judge& judge, Requirement requirement, std::int64_t survivors, std::int64_t dead) {
  const std::int64_t allowed = std::max(most_retained(dead), judge.state().traits.stale_pointers);
  if (dead > allowed && (survivors <= most_retained(dead) || survivors > allowed)) {
    judge.check(requirement);
  }
  return survivors > allowed;
}

Footprint held_chunk(const State& state, Count chunk_bytes) {
  return state.footprint(byte_array, chunk_bytes.value) + ReferenceState::cache_entry_footprint;
}

SoftCache& current_cache(State& state) {
  SoftCache& cache = state.area<ReferenceState>().cache;
  if (std::exchange(cache.refusals, state.heap_refusals) != state.heap_refusals) {
    cache.doomed = cache.entries;
  }
  return cache;
}

// Gives the number of entries that are not cleared, unless that breaks REF-03.
std::optional<std::int64_t> judge_census(Judge& judge) {
  SoftCache& cache = current_cache(judge.state());
  const Word uncleared = judge.take_value();
  if (uncleared > static_cast<Word>(cache.entries)) {
    judge.fail_malformed(fmt::format("{} of {} entries in the soft cache", uncleared, cache.entries));
  }
  if (const Word damaged = judge.take_value(); damaged != 0) {
    judge.report({"REF-01", "wrong-value", "soft references gave other contents than their referents had", "none",
                  fmt::format("{} of {}", damaged, uncleared)});
  }
  const std::int64_t doomed = std::exchange(cache.doomed, 0);
  const std::int64_t survivors = static_cast<std::int64_t>(uncleared) - (cache.entries - doomed);
  if (are_too_many(judge, "REF-03", survivors, doomed)) {
    judge.report({"REF-03", "not-cleared", "OutOfMemoryError was thrown while soft references held memory",
                  fmt::format("all {} cleared", doomed), fmt::format("{} not cleared", survivors)});
    return std::nullopt;
  }
  return static_cast<std::int64_t>(uncleared);
}

struct GrowSoftCacheRule {
  using Op = op::GrowSoftCache;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-03"; }

  static bool judge(Op op, Judge& judge) {
    State& state = judge.state();
    const Footprint each = held_chunk(state, op.chunk_bytes);
    const bool exhausted = judge.seen().outcome == Outcome::out_of_memory;
    if (!exhausted) {
      judge.require(Outcome::ok);
    }
    const std::int64_t wanted = op.count.value;
    const Word added = judge.take_value();
    if (added > static_cast<Word>(wanted)) {
      judge.fail_malformed(fmt::format("{} of {} entries added", added, wanted));
    }
    op.count.value = static_cast<std::int64_t>(added);
    const std::int64_t earlier = current_cache(state).entries;
    apply(op, state);
    if (exhausted) {
      state.note_refusal(each);
    }

    const std::optional<std::int64_t> uncleared = judge_census(judge);
    if (!uncleared) {
      return false;
    }
    if (exhausted) {
      judge_exhaustion(judge, each);
    } else if ((each * wanted).least_bytes > state.heap_ceiling_bytes()) {
      // The entries could not all have stayed, and giving up instead would have been found out.
      if (op.count.value > std::max(most_retained(op.count.value), state.traits.stale_pointers)) {
        judge.check("REF-03");
      }
      judge_heap_limit(judge, each * std::max<std::int64_t>(0, *uncleared - earlier));
    }
    return false;
  }

  static void apply(const Op& op, State& state) {
    current_cache(state).entries += op.count.value;
    state.allocated += held_chunk(state, op.chunk_bytes) * op.count.value;
    state.note_garbage(held_chunk(state, op.chunk_bytes));
  }
};

struct ReleaseSoftCacheRule {
  using Op = op::ReleaseSoftCache;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-03"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    judge_census(judge);
    return true;
  }
  static void apply(const Op& /*op*/, State& state) { state.area<ReferenceState>().cache = {}; }
};

struct AbandonWeaklyRule {
  using Op = op::AbandonWeakly;
  static Footprint request(const Op& op, const State& state) {
    return held_chunk(state, op.chunk_bytes) * op.count.value + state.footprint(object_array, op.count.value) * 2;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return state.has_room_for(request(op, state)) ? Requirement("REF-08") : Requirement("HEAP-06");
  }

  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    if (!judge_request(judge, request(op, state))) {
      return false;
    }
    const std::int64_t count = op.count.value;
    if (count > 0 && op.ageing.value > 0 && judge.seen().collected) {
      judge.check("REF-01");
    }
    if (const Word early = judge.take_value(); early != 0) {
      judge.report({"REF-01", "still-reachable", "weak references to strongly reachable objects were cleared", "none",
                    fmt::format("{} of {}", early, count)});
    }
    const Word cleared = judge.take_value();
    // A VM that cannot move an array while native code works on it may have to let the request pass.
    const bool may_be_held_off = state.area<ThreadArea>().native_companies > 0;
    if (state.traits.capabilities.has(Capability::explicit_collection) && !may_be_held_off &&
        are_too_many(judge, "REF-08", count - static_cast<std::int64_t>(cleared), count)) {
      judge.report({"REF-08", "not-cleared", "System.gc() left weak references to unreachable objects",
                    fmt::format("all {} cleared", count),
                    fmt::format("{} cleared after {} calls", cleared, Op::attempts)});
    }
    return true;
  }
  static void apply(const Op& op, State& state) {
    state.allocated += request(op, state);
    state.note_garbage(held_chunk(state, op.chunk_bytes));
    state.note_garbage(state.footprint(object_array, op.count.value));
  }
};

}  // namespace

void add_reclamation_rules(std::vector<RuleEntry>& table) {
  add_rules<GrowSoftCacheRule, ReleaseSoftCacheRule, AbandonWeaklyRule>(table);
}

}  // namespace jmemcheck::model
