// Collections, and the shapes of graph that collectors get wrong.

#include "properties/generators/moves/collection.hpp"
#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/objects.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {

void collect(TraceBuilder& builder) {
  builder.dice.one_in(2) ? builder.emit(op::CollectYoung{}) : builder.emit(op::CollectFull{});
}

namespace {

template <class Collect>
void collect_and_audit(TraceBuilder& builder) {
  builder.emit(Collect{});
  if (builder.dice.one_in(3)) {
    audit(builder);
  }
}

// A length of at most a share of the spare room, and half of the time near that, where heaps keep large objects apart.
std::int64_t large_length(TraceBuilder& builder, Type type, std::int64_t share) {
  const std::int64_t greatest = TraceBuilder::length_within(type, builder.spare_bytes() / share);
  return builder.dice.one_in(2) ? builder.dice.between(greatest / 4, greatest) : builder.dice.size_up_to(greatest);
}

// Dirties a large array and lets it die, so that the next one may get its memory.
void recycle_large_array(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  const Type type = Type::array_of(builder.dice.primitive_kind());
  const std::int64_t length = large_length(builder, type, 2);
  builder.emit(op::NewArray{slot, type, {length}});
  builder.emit(op::FillArray{slot, type.base(), {0}, {length}, {canonical_value(type.base(), ~Word{0})}});
  if (builder.dice.one_in(4)) {
    return;
  }
  builder.emit(op::Drop{slot});
  collect(builder);
  builder.emit(op::NewArray{slot, type, {builder.dice.between(length / 2, length)}});
  builder.emit(op::Inspect{slot, {1}});
  builder.emit(op::Drop{slot});
}

// Makes a holder old, stores a young object in it in one of the possible ways, and leaves that the only path.
void store_old_to_young(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [holder, child, helper] = builder.distinct_slots<3>();
  const bool in_field = dice.one_in(3);
  const FieldId field = builder.any_reference_field();
  const std::int64_t length = 1 + (dice.one_in(3) ? large_length(builder, object_array, 4) : dice.size_up_to(300));
  const Index index{dice.position_up_to(length - 1)};
  in_field ? builder.emit(op::New{holder, Type::of_class(field.class_index)})
           : builder.emit(op::NewArray{holder, object_array, {length}});
  builder.emit(op::CollectFull{});

  create_marked_object(builder, child);
  if (in_field) {
    builder.emit(op::PutFieldRef{holder, field, child});
  } else if (dice.one_in(2)) {
    builder.emit(op::PutElementRef{holder, index, child});
  } else {
    const std::int64_t count = 1 + dice.size_up_to(std::min<std::int64_t>(length - index.value - 1, 20));
    builder.emit(op::NewArray{helper, object_array, {count}});
    builder.emit(op::PutElementRef{helper, {dice.position_up_to(count - 1)}, child});
    builder.emit(op::ArrayCopy{helper, {0}, holder, index, {count}});
    builder.emit(op::Drop{helper});
  }
  if (builder.target_has(Capability::cloning) && dice.one_in(3)) {
    builder.emit(op::Clone{holder, holder});
  }
  if (dice.one_in(6)) {
    // The holder dies, and what the collector remembered of it must not outlive it.
    builder.emit(op::Drop{holder});
    builder.emit(op::CollectFull{});
  } else if (dice.one_in(2)) {
    builder.emit(op::Drop{child});
  }
  for (std::int64_t rounds = dice.between(1, 3); rounds > 0; --rounds) {
    builder.emit(op::CollectYoung{});
    create_marked_object(builder, helper);
  }
  builder.emit(op::Inspect{holder, {4}});
  builder.emit(op::Drop{holder});
}

void hash_across_collections(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  create_marked_object(builder, slot);
  for (std::int64_t rounds = builder.dice.between(1, 3); rounds > 0; --rounds) {
    builder.emit(op::IdentityHash{slot});
    collect(builder);
  }
  builder.emit(op::IdentityHash{slot});
}

// Deep enough to overflow the stack of a collector that recurses, where the heap allows; sometimes closed to a ring.
void collect_deep_list(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [head, tail, cursor] = builder.distinct_slots<3>();
  const FieldId link = builder.any_reference_field();
  const std::int64_t node_bytes = builder.state().footprint(Type::of_class(link.class_index)).most_bytes;
  const std::int64_t greatest = builder.spare_bytes() / node_bytes;
  const std::int64_t length = dice.one_in(8) ? greatest : dice.size_up_to(greatest);
  builder.emit(op::GrowList{head, link, {1}});
  builder.emit(op::Move{tail, head});
  builder.emit(op::GrowList{head, link, {length}});
  if (dice.one_in(2)) {
    builder.emit(op::PutFieldRef{tail, link, head});
  }
  collect(builder);
  builder.emit(op::Follow{cursor, head, link, {length + dice.between(0, 2)}});
  for (const Slot slot : {head, tail, cursor}) {
    builder.emit(op::Drop{slot});
  }
}

// An old array dies while its references to young objects are remembered, and numbers take its place. A collector that
// still visits those slots changes any number that looks like a compressed reference.
void reuse_remembered_slots(TraceBuilder& builder) {
  constexpr std::int64_t length = 32;
  constexpr std::int64_t stripe = 4;
  const auto [holder, numbers] = builder.distinct_slots<2>();
  builder.emit(op::NewArray{holder, object_array, {length}});
  builder.emit(op::CollectFull{});
  builder.emit(op::NewArray{numbers, Type::array_of(Kind::integer), {2 * length}});
  for (std::int64_t start = 0; start < length; start += stripe) {
    const auto offset = static_cast<Word>(builder.dice.below(builder.heap_bytes() / 2));
    builder.emit(op::FillArray{numbers, Kind::integer, {start}, {stripe}, {offset}});
  }
  builder.emit(op::Populate{holder, {0}, {length}, builder.any_class()});
  builder.emit(op::Drop{holder});
  builder.emit(op::CollectFull{});
  builder.emit(op::CollectYoung{});
  builder.emit(op::Inspect{numbers, {1}});
}

// Many small objects under one array, with gaps freed between them, so that compaction moves the rest.
void compact_around_gaps(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [array, blank, element] = builder.distinct_slots<3>();
  const Type type = builder.any_class();
  const std::int64_t each_bytes = builder.state().footprint(type).most_bytes + 8;
  const std::int64_t length = 1 + dice.size_up_to(std::min<std::int64_t>(builder.spare_bytes() / 2 / each_bytes, 4096));
  builder.emit(op::NewArray{array, object_array, {length}});
  builder.emit(op::Populate{array, {0}, {length}, type});
  collect(builder);
  const std::int64_t gap = 1 + dice.size_up_to(length / 4);
  builder.emit(op::NewArray{blank, object_array, {gap}});
  for (int round = 0; round < 4; ++round) {
    builder.emit(op::ArrayCopy{blank, {0}, array, {dice.position_up_to(length - gap)}, {gap}});
    create_marked_object(builder, element);
    builder.emit(op::PutElementRef{array, {dice.position_up_to(length - 1)}, element});
  }
  builder.emit(op::CollectFull{});
  builder.emit(op::Inspect{array, {64}});
  for (int round = 0; round < 8; ++round) {
    builder.emit(op::GetElementRef{element, array, {dice.position_up_to(length - 1)}});
    builder.emit(op::Inspect{element, {1}});
  }
  builder.emit(op::Drop{array});
}

}  // namespace

std::vector<Move> collection_moves() {
  return {
      {.name = "collect young", .emit = collect_and_audit<op::CollectYoung>, .per_case = 3},
      {.name = "collect full", .emit = collect_and_audit<op::CollectFull>, .per_case = 1},
      {.name = "recycle large array", .emit = recycle_large_array, .per_case = 0.3, .serves = {"OBJ-01", "HEAP-02"}},
      {.name = "store old to young", .emit = store_old_to_young, .per_case = 0.6, .serves = {"HEAP-04", "OBJ-09"}},
      {.name = "hash across collections",
       .emit = hash_across_collections,
       .per_case = 0.2,
       .needs = {Capability::identity_hashes},
       .serves = {"OBJ-12"}},
      {.name = "collect deep list", .emit = collect_deep_list, .per_case = 0.1, .serves = {"HEAP-02", "HEAP-04"}},
      {.name = "reuse remembered slots", .emit = reuse_remembered_slots, .per_case = 0.05, .serves = {"HEAP-02"}},
      {.name = "compact around gaps", .emit = compact_around_gaps, .per_case = 0.2, .serves = {"HEAP-02"}},
  };
}

}  // namespace jmemcheck::generators
