// How memory is handed out: by advancing a pointer, from buffers, between racing threads, and from free lists.

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/heap_sightings.hpp"

namespace jmemcheck::model {
namespace {

struct Allocator {
  static Allocator take(Judge& judge) {
    return {Epoch::take(judge), judge.take_value(), Extent::take(judge), judge.take_value(), judge.take_value()};
  }
  Word top_of(op::Space space) const { return space == op::Space::large ? large_top : eden_top; }

  Epoch epoch;
  Word threads;
  Extent buffer;
  Word eden_top;
  Word large_top;
};

struct WatchAllocationRule {
  using Op = op::WatchAllocation;
  static std::int64_t length(const Op& op) { return op.type.type().is_array() ? op.length.value : 0; }
  static Footprint request(const Op& op, const State& state) { return state.footprint(op.type.type(), length(op)); }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, request(op, state));
  }

  static bool judge(const Op& op, Judge& judge) {
    if (!judge_creation(judge, "HEAP-05", op.type.type(), length(op), request(op, judge.state()))) {
      return false;
    }
    const Place place = Place::take(judge);
    const Allocator before = Allocator::take(judge);
    const Allocator after = Allocator::take(judge);
    if (judge.state().traits.capabilities.has(Capability::generations)) {
      judge.check("HEAP-11");
      if (place.space != op::Space::eden && place.space != op::Space::large) {
        judge.report(
            {"HEAP-11", "not-in-eden", "a new object is not in eden", "eden or the large space", place.describe()});
      }
    }
    // Other threads advance the tops too, and an enclosing operation may start one at any moment.
    if (before.epoch == after.epoch && before.threads == 1 && judge.enclosing().empty()) {
      judge_bump(place, before, after, judge);
    }
    return true;
  }

  static void judge_bump(const Place& place, const Allocator& before, const Allocator& after, Judge& judge) {
    Extent advance{before.top_of(place.space), after.top_of(place.space)};
    if (before.buffer.overlaps(place.extent)) {
      advance = {before.buffer.start, after.buffer.start};
    } else if (before.buffer != after.buffer) {
      // A new buffer begins at eden's top, once the old one has been given back if it lay there.
      advance = {before.buffer.end == before.eden_top ? before.buffer.start : before.eden_top, after.buffer.start};
    }
    judge.check("ALLOC-01");
    if (advance != place.extent) {
      judge.report({"ALLOC-01", "wrong-advance", "the allocation pointer did not advance over exactly the new object",
                    "from " + place.extent.describe(), "from " + advance.describe()});
    }
  }

  static void apply(const Op& op, State& state) { state.graph.hold(op.to, state.create(op.type.type(), length(op))); }
};

struct RaceAllocationsRule {
  using Op = op::RaceAllocations;

  // An array, or what was left of a buffer.
  struct Claim {
    auto operator<=>(const Claim&) const = default;

    Epoch epoch;
    Extent extent;
    bool is_buffered;
    std::int64_t thread;
  };

  static Footprint each(const Op& op, const State& state) {
    return state.footprint(Type::array_of(Kind::long_int), op.length.value);
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "ALLOC-04"; }

  static bool judge(const Op& op, Judge& judge) {
    if (judge.seen().outcome == Outcome::out_of_memory) {
      return false;  // There was no room for the class of the arrays.
    }
    judge.require(Outcome::ok);
    std::vector<Claim> claims;
    for (std::int64_t thread = 0; thread < op.threads.value; ++thread) {
      for (Word arrays = judge.take_value(); arrays > 0; --arrays) {
        claims.push_back({Epoch::take(judge), Extent::take(judge), judge.take_value() != 0, thread});
      }
    }
    judge.state().allocated += each(op, judge.state()) * std::ssize(claims);

    const Epoch at_rest = Epoch::take(judge);
    bool has_buffer = false;
    for (std::int64_t thread = 0; thread < op.threads.value; ++thread) {
      if (const Extent buffer = Extent::take(judge); !buffer.empty()) {
        claims.push_back({at_rest, buffer, true, thread});
        has_buffer = true;
      }
    }
    judge_disjoint(claims, judge);

    const bool has_collected = Epoch::take(judge) != at_rest;
    if (has_collected && has_buffer) {
      judge.check("ALLOC-03");
    }
    for (std::int64_t thread = 0; thread < op.threads.value; ++thread) {
      if (const Extent buffer = Extent::take(judge); has_collected && !buffer.empty()) {
        judge.report({"ALLOC-03", "not-retired", "a thread kept its buffer through a collection", "no buffer",
                      buffer.describe()});
      }
    }
    return false;
  }

  static void judge_disjoint(std::vector<Claim>& claims, Judge& judge) {
    std::ranges::sort(claims);
    for (std::size_t i = 1; i < claims.size(); ++i) {
      const Claim& lower = claims[i - 1];
      const Claim& upper = claims[i];
      const bool overlap = lower.extent.overlaps(upper.extent);
      if (lower.epoch != upper.epoch || (lower.thread == upper.thread && !overlap)) {
        continue;
      }
      const Requirement requirement =
          lower.is_buffered || upper.is_buffered ? Requirement("ALLOC-03") : Requirement("ALLOC-04");
      judge.check(requirement);
      if (overlap) {
        judge.report({requirement, "shared-memory", "the same memory was handed out twice", "ranges that are apart",
                      fmt::format("{} for thread {}, and {} for thread {}", lower.extent.describe(), lower.thread,
                                  upper.extent.describe(), upper.thread)});
      }
    }
  }
};

struct ReadFreeListsRule {
  using Op = op::ReadFreeLists;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "ALLOC-02"; }

  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    auto& sightings = judge.state().area<HeapSightings>();
    HeapSightings::OfFreeLists lists{Epoch::take(judge), Extent::take(judge)};
    const Word used_bytes = judge.take_value();
    Word free_bytes = 0;
    for (Word blocks = judge.take_value(); blocks > 0; --blocks) {
      const Extent block = lists.blocks.emplace_back(Extent::take(judge));
      free_bytes += block.end - block.start;
    }
    if (!lists.blocks.empty()) {
      judge.check("ALLOC-02");
    }
    if (const Word capacity_bytes = lists.space.end - lists.space.start; used_bytes + free_bytes != capacity_bytes) {
      judge.report({"ALLOC-02", "wrong-total", "the free and the used bytes do not make up the space",
                    std::to_string(capacity_bytes), fmt::format("{} free and {} used", free_bytes, used_bytes)});
    }
    judge_apart(lists, sightings, judge);
    sightings.free_lists = std::move(lists);
    return false;
  }

  // Only a full collection frees or moves an old object.
  static void judge_apart(const HeapSightings::OfFreeLists& lists, const HeapSightings& sightings, Judge& judge) {
    std::vector<Extent> parts = lists.blocks;
    for (const auto& [id, seen] : sightings.objects) {
      if (seen.place.space == op::Space::old && seen.epoch.full == lists.epoch.full) {
        parts.push_back(seen.place.extent);
      }
    }
    std::ranges::sort(parts);
    for (Extent rest = lists.space; const Extent part : parts) {
      if (!rest.contains(part)) {
        judge.report({"ALLOC-02", "overlap", "a free block overlaps another, an object or the end of its space",
                      "within " + rest.describe(), part.describe()});
      }
      rest.start = part.end;
    }
  }
};

}  // namespace

void add_allocator_rules(std::vector<RuleEntry>& table) {
  add_rules<WatchAllocationRule, RaceAllocationsRule, ReadFreeListsRule>(table);
}

}  // namespace jmemcheck::model
