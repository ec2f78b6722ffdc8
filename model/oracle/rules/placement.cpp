// Where one object lies, what its header says, and how both change from one sighting to the next.

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/heap_sightings.hpp"

namespace jmemcheck::model {
namespace {

using Sighting = HeapSightings::OfObject;

std::string describe(const Sighting& seen) { return fmt::format("{}, age {}", seen.place.describe(), seen.age); }

void judge_header(const Object& object, const Sighting& now, Judge& judge) {
  const Word hash = judge.take_value();
  const Word type = judge.take_value();
  const Word length = judge.take_value();
  const Extent extent = now.place.extent;

  judge.check("LAY-01");
  const auto contents_bytes =
      static_cast<Word>(judge.state().footprint(object.type, object.array_length()).least_bytes);
  if (type != object.type.code() || length != static_cast<Word>(object.array_length()) ||
      extent.end - extent.start <= contents_bytes) {
    judge.report(
        {"LAY-01", "wrong-header", "a header does not describe its object",
         fmt::format("type {}, length {}, over {} bytes", object.type.code(), object.array_length(), contents_bytes),
         fmt::format("type {}, length {}, {} bytes", type, length, extent.end - extent.start)});
  }
  judge.check("LAY-02");
  if ((extent.start | extent.end) % 8 != 0) {
    judge.report({"LAY-02", "unaligned-address", "an object is not aligned", "multiples of 8", extent.describe()});
  }
  judge.check("OBJ-13");
  if (const auto expected = static_cast<std::uint32_t>(object.identity_hash.value_or(0)); hash != expected) {
    judge.report(
        {"OBJ-13", expected == 0 ? "early-hash" : "hash-not-kept",
         expected == 0 ? "a header has a hash that nobody asked for" : "a header lacks the hash that was given",
         std::to_string(expected), std::to_string(hash)});
  }
}

// An object may be promoted early, as when the survivor space is full, but never late.
void judge_ageing(const Sighting& before, const Sighting& now, Judge& judge) {
  const Word collections = now.epoch.young - before.epoch.young;
  if (now.epoch.full != before.epoch.full || collections == 0) {
    return;
  }
  judge.check("HEAP-11");
  if (!before.place.is_young()) {
    if (now.place != before.place) {
      judge.report(
          {"HEAP-11", "old-object-moved", "a young collection moved an old object", describe(before), describe(now)});
    }
    return;
  }
  const Word age = before.age + collections;
  const auto tenuring_age = static_cast<Word>(judge.state().settings.get(Setting::tenuring_age).value_or(15));
  const bool has_changed_sides =
      !before.place.is_survivor() || (now.place.space != before.place.space) == (collections % 2 == 1);
  const bool has_aged = now.place.is_survivor() && now.age == age && age <= tenuring_age && has_changed_sides;
  const std::string expected =
      fmt::format("after {} and {} young collections: the old space{}", describe(before), collections,
                  age <= tenuring_age ? fmt::format(", or the other survivor space at age {}", age) : "");
  if (before.is_held_from_old) {
    judge.check("HEAP-12");
    if (now.place == before.place && now.age == before.age) {
      judge.report({"HEAP-12", "not-found", "a young collection missed an object that an old one refers to", expected,
                    describe(now)});
      return;
    }
  }
  if (now.place.is_young() && !has_aged) {
    judge.report(
        {"HEAP-11", "wrong-ageing", "a survivor was not copied, aged and promoted in turn", expected, describe(now)});
  }
}

void judge_move(const Sighting& before, const Sighting& now, Judge& judge) {
  const bool had_handle = before.reference != before.place.extent.start;
  const Word expected = had_handle ? before.reference : now.place.extent.start;
  judge.check("LAY-04");
  if (now.reference != expected) {
    judge.report(
        {"LAY-04", "wrong-reference",
         had_handle ? "an object's handle changed when it moved" : "a direct pointer is not the object's address",
         std::to_string(expected), std::to_string(now.reference)});
  }
}

// ALLOC-02, for an object that the one young collection since the free lists were read has promoted.
void judge_promotion(const Sighting& before, const Sighting& now, const HeapSightings::OfFreeLists& lists,
                     Judge& judge) {
  if (before.epoch != lists.epoch || now.epoch != Epoch{lists.epoch.young + 1, lists.epoch.full} ||
      !before.place.is_young() || now.place.space != op::Space::old || !now.place.extent.overlaps(lists.space)) {
    return;
  }
  judge.check("ALLOC-02");
  if (std::ranges::none_of(lists.blocks, [&](Extent block) { return block.contains(now.place.extent); })) {
    judge.report({"ALLOC-02", "not-free", "an object was promoted into memory that was not free",
                  "a part of a free block", now.place.describe()});
  }
}

void judge_reference(const Cell& cell, const Sighting& holder, HeapSightings& sightings, Judge& judge) {
  const Word stored = judge.take_value();
  const auto found = sightings.objects.find(object_in(cell));
  if (found == sightings.objects.end() || found->second.epoch != holder.epoch) {
    return;
  }
  Sighting& target = found->second;
  target.is_held_from_old |= !holder.place.is_young() && judge.state().graph[found->first].holders == 0;
  if (!target.has_moved || cell.collections == judge.state().collections) {
    return;
  }
  judge.check("LAY-04");
  if (stored != target.reference) {
    judge.report({"LAY-04", "stale-reference", "a field or an element did not follow an object that moved",
                  std::to_string(target.reference), std::to_string(stored)});
  }
}

struct LocateRule {
  using Op = op::Locate;
  static bool applies(const Op& op, const State& state) {
    const Object* object = state.graph.find(op.object);
    return object != nullptr && object->type != foreign_type;
  }

  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    State& state = judge.state();
    auto& sightings = state.area<HeapSightings>();
    const Object& object = state.graph[op.object];
    Sighting now{Epoch::take(judge), Place::take(judge), judge.take_value(), judge.take_value()};
    judge_header(object, now, judge);

    const auto [entry, is_first] = sightings.objects.emplace(state.graph.id_in(op.object), now);
    if (Sighting& before = entry->second; !is_first) {
      if (state.traits.capabilities.has(Capability::generations)) {
        judge_ageing(before, now, judge);
      }
      if (sightings.free_lists) {
        judge_promotion(before, now, *sightings.free_lists, judge);
      }
      if (now.place != before.place) {
        judge_move(before, now, judge);
      }
      now.has_moved = before.has_moved || now.place != before.place;
      before = now;
    }

    const bool has_references = !object.type.is_array() || object.type.element_kind() == Kind::reference;
    for (std::int64_t cell = 0, taken = 0; has_references && cell < object.cells.length() && taken < Op::max_references;
         ++cell) {
      if (state.graph.kind_at(object, cell) == Kind::reference) {
        judge_reference(object.cells.at(cell), now, sightings, judge);
        ++taken;
      }
    }
    return false;
  }
};

}  // namespace

void add_placement_rules(std::vector<RuleEntry>& table) { add_rules<LocateRule>(table); }

}  // namespace jmemcheck::model
