#include "model/contract/operations/heap.hpp"

#include <fmt/core.h>

#include <map>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"

namespace jmemcheck::model {
namespace {

struct CollectYoungRule {
  using Op = op::CollectYoung;
};

struct CollectFullRule {
  using Op = op::CollectFull;
  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    return judge.seen().collected;
  }
  static void apply(const Op& /*op*/, State& state) { state.collections_at_last_full = state.collections; }
};

struct ChurnRule {
  using Op = op::Churn;
  static Footprint each(const Op& op, const State& state) { return state.footprint(op.type.type(), op.length.value); }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, each(op, state) * 2, each(op, state) * op.count.value);
  }

  static bool judge(Op op, Judge& judge) {
    State& state = judge.state();
    op.count.value = take_progress(judge, op.count.value);
    apply(op, state);
    const Word dirty = judge.take_value();
    if (op.count.value > 0 && each(op, state).least_bytes > 0) {
      judge.check("OBJ-01");
    }
    if (dirty != 0) {
      judge.report({"OBJ-01", "wrong-value", "new objects were not zeroed", "all zeroed",
                    fmt::format("{} of {} held old contents", dirty, op.count.value)});
    }
    if (judge.seen().outcome == Outcome::out_of_memory) {
      judge_exhaustion(judge, each(op, state) * 2);
    } else if (state.allocated.least_bytes > state.heap_ceiling_bytes() &&
               state.traits.capabilities.has(Capability::heap_limit) && state.traits.exhaustion != Exhaustion::absent &&
               state.has_room_for(each(op, state) * 2)) {
      // More was allocated than the heap holds, and an OutOfMemoryError would have been wrong.
      judge.check("HEAP-07");
    }
    return false;
  }

  static void apply(const Op& op, State& state) {
    state.allocated += each(op, state) * op.count.value;
    state.note_garbage(op.count.value > 0 ? each(op, state) : Footprint{});
  }
};

// How many links fitted each time that the heap was filled with the same chunks beside the same amount of live data.
struct HeapCapacities : AreaState {
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<std::int64_t>> links_by_chunk_and_live_bytes;
};

// A collector that resizes its spaces may hold a quarter less from one time to the next, but not a third less three
// times running than in each of its first three. With few links, one more or less would say too much.
void judge_capacity_trend(Judge& judge, std::span<const std::int64_t> links) {
  constexpr std::size_t window = 3;
  constexpr std::int64_t least_links = 16;
  if (links.size() < 2 * window || std::ranges::min(links.first(window)) < least_links) {
    return;
  }
  const std::int64_t at_first = std::ranges::min(links.first(window));
  const std::int64_t lately = std::ranges::max(links.last(window));
  judge.check("HEAP-07");
  if (3 * lately < 2 * at_first) {
    judge.report({"HEAP-07", "shrinking-capacity", "the heap holds less and less each time that it is filled",
                  fmt::format("about {} links, as at first", at_first), fmt::format("at most {} links", lately)});
  }
}

struct FillHeapRule {
  using Op = op::FillHeap;
  static Footprint each(const Op& op, const State& state) {
    const std::int64_t bytes = op.chunk_bytes.value;
    return state.footprint(object_array, 2) +
           (bytes == 0 ? Footprint{} : state.footprint(Type::array_of(Kind::byte), bytes));
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, each(op, state) * op.count.value);
  }

  static bool judge(Op op, Judge& judge) {
    State& state = judge.state();
    const Footprint live = state.live_footprint();
    const Footprint wanted = live + each(op, state) * op.count.value;
    op.count.value = take_progress(judge, op.count.value);
    apply(op, state);
    if (judge.seen().outcome == Outcome::out_of_memory) {
      state.note_refusal(each(op, state));
      judge_exhaustion_message(judge, op.chunk_bytes.value);
      judge_exhaustion(judge, each(op, state));
      // In a heap that was nearly full already, or in which stale pointers may keep much, what fits is chance.
      if (live.most_bytes + state.retained_bytes() <= state.assured_bytes() / 4) {
        auto& links =
            state.area<HeapCapacities>().links_by_chunk_and_live_bytes[{op.chunk_bytes.value, live.most_bytes}];
        links.push_back(op.count.value);
        judge_capacity_trend(judge, links);
      }
    }
    if (wanted.least_bytes > state.heap_ceiling_bytes()) {
      judge_heap_limit(judge, state.live_footprint());
    }
    return false;
  }

  static void apply(const Op& op, State& state) {
    const std::int64_t links = op.count.value;
    const auto sum_up_to = [](std::int64_t n) { return n * (n + 1) / 2; };
    const std::int64_t stamps =
        links / Op::stamp_period * sum_up_to(Op::stamp_period) + sum_up_to(links % Op::stamp_period);
    Ballast& ballast = state.ballast;
    ballast.links += links;
    ballast.chunk_bytes += static_cast<Word>(links * op.chunk_bytes.value);
    ballast.stamp_sum += op.chunk_bytes.value == 0 ? 0 : 2 * stamps;
    ballast.footprint += each(op, state) * links;
    state.allocated += each(op, state) * links;
    state.note_garbage(links > 0 ? each(op, state) : Footprint{});
  }
};

struct ReleaseBallastRule {
  using Op = op::ReleaseBallast;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "HEAP-06"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    const Ballast& ballast = judge.state().ballast;
    const Requirement intact = judge.state().collections > 0 ? graph_integrity : Requirement("HEAP-05");
    judge.expect_value(intact, Kind::long_int, ballast.links, [] { return "the number of links in the ballast"; });
    judge.expect_value(intact, Kind::long_int, ballast.chunk_bytes, [] { return "the size of the ballast"; });
    judge.expect_value(intact, Kind::long_int, ballast.stamp_sum, [] { return "the sum of the ballast's stamps"; });
    return true;
  }
  static void apply(const Op& /*op*/, State& state) { state.ballast = {}; }
};

}  // namespace

void add_heap_rules(std::vector<RuleEntry>& table) {
  add_rules<CollectYoungRule, CollectFullRule, ChurnRule, FillHeapRule, ReleaseBallastRule>(table);
}

}  // namespace jmemcheck::model
