// Direct buffers and their views, across collections and up to their limit.

#include "properties/generators/moves/direct.hpp"

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/oracle/state/direct_area.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/collection.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

using model::DirectArea;

const DirectArea& area(const TraceBuilder& builder) { return builder.state().area<DirectArea>(); }

// What may still be allocated without a refusal, which costs HotSpot half a second.
std::int64_t spare_capacity(const TraceBuilder& builder) {
  const DirectArea& direct = area(builder);
  const bool is_cheap_bound_enough = direct.allocated_bytes < direct.assured_bytes() / 2;
  const bool counts_dead = is_cheap_bound_enough || !builder.target_has(Capability::explicit_collection);
  return std::max<std::int64_t>(
      0, direct.assured_bytes() - (counts_dead ? direct.allocated_bytes : direct.most_live_bytes()));
}

std::int64_t allocate(TraceBuilder& builder, Slot slot) {
  const std::int64_t capacity = builder.dice.size_up_to(std::min(spare_capacity(builder) / 8, 128 * kib));
  builder.emit(op::AllocateDirect{slot, {capacity}});
  return capacity;
}

// A stretch of the buffer, which the slot holds.
std::pair<Index, Count> some_bytes(TraceBuilder& builder, Slot slot) {
  const std::int64_t capacity = area(builder).find(slot)->capacity;
  const std::int64_t start = builder.dice.position_up_to(capacity / 2);
  return {{start}, {builder.dice.position_up_to(capacity - start)}};
}

void write(TraceBuilder& builder, Slot slot) {
  Dice& dice = builder.dice;
  const auto [start, count] = some_bytes(builder, slot);
  builder.emit(op::FillBuffer{slot, start, count, {dice.between(-128, 127)}});
  if (dice.one_in(2)) {
    const Index index{dice.position_up_to(area(builder).find(slot)->capacity)};
    builder.emit(op::PutBufferInt{slot, index, {dice.between(int_min, int_max)}});
  }
}

void slice(TraceBuilder& builder, Slot to, Slot from) {
  const auto [start, count] = some_bytes(builder, from);
  builder.emit(op::SliceBuffer{to, from, start, count});
}

void read(TraceBuilder& builder, Slot slot) {
  builder.emit(op::ReadBuffer{slot});
  if (builder.target_has(Capability::white_box)) {
    builder.emit(op::LocateBuffer{slot});
  }
}

void read_all(TraceBuilder& builder) {
  for (Slot slot{0}; slot.index < builder.slots(); ++slot.index) {
    if (area(builder).find(slot) != nullptr) {
      read(builder, slot);
    }
  }
}

// The ordinary steps in between carry buffers into the graph and out of it.
void use_buffers(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  for (std::int64_t steps = dice.between(4, 24); steps > 0; --steps) {
    const Slot slot = builder.any_slot();
    if (area(builder).find(slot) == nullptr) {
      allocate(builder, slot);
    }
    write(builder, slot);
    if (dice.one_in(3)) {
      slice(builder, builder.any_slot(), slot);
    }
    dice.one_in(2) ? read(builder, slot) : mutate(builder);
  }
  read_all(builder);
}

void allocate_oddly(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  builder.emit(op::AllocateDirect{slot, {builder.dice.one_of<std::int64_t>({0, 0, -1, -4096, int_min})}});
  builder.emit(op::ReadBuffer{slot});
}

// Leaves a view, perhaps of a view and perhaps inside an array, as all that holds the contents. New buffers of the same
// size then take whatever was released.
void outlive_the_owner(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [view, holder] = builder.distinct_slots<2>();
  const std::int64_t capacity = allocate(builder, view);
  write(builder, view);
  for (std::int64_t depth = dice.between(0, 2); depth > 0; --depth) {
    slice(builder, view, view);
  }
  read(builder, view);
  builder.emit(op::NewArray{holder, object_array, {1}});
  builder.emit(op::PutElementRef{holder, {0}, view});
  if (dice.one_in(2)) {
    builder.emit(op::Drop{view});
  }
  for (std::int64_t rounds = dice.between(1, 3); rounds > 0; --rounds) {
    collect(builder);
    builder.emit(op::ChurnDirect{{capacity}, {2}});
  }
  builder.emit(op::GetElementRef{view, holder, {0}});
  read_all(builder);
}

void pass_through_file(TraceBuilder& builder) {
  const auto [to, from] = builder.distinct_slots<2>();
  allocate(builder, to);
  if (builder.dice.one_in(2)) {
    allocate(builder, from);
    write(builder, from);
    slice(builder, from, from);
  } else {
    const std::int64_t length = builder.dice.size_up_to(builder.spare_bytes() / 4);
    builder.emit(op::NewArray{from, Type::array_of(Kind::byte), {length}});
    builder.emit(op::FillArray{from, Kind::byte, {0}, {length / 2}, {builder.dice.value(Kind::byte)}});
  }
  builder.emit(op::PassThroughFile{to, from});
  builder.emit(op::Drop{from});
  read(builder, to);
}

// Dead buffers of more than the limit in all.
void churn_past_the_limit(TraceBuilder& builder) {
  const std::int64_t total_bytes = area(builder).ceiling_bytes() * 5 / 4;
  const std::int64_t share = builder.dice.between(8, 100);
  // The buffers may lie on the heap, and then each must be small beside it.
  const std::int64_t capacity =
      (area(builder).has_exact_limit() ? total_bytes : std::min(total_bytes, builder.heap_bytes() / 4)) / share;
  if (capacity > 0 && capacity <= spare_capacity(builder)) {
    builder.emit(op::ChurnDirect{{capacity}, {total_bytes / capacity}});
    read_all(builder);
  }
}

// Takes every byte that is assured.
void fill_to_the_brim(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t room = area(builder).assured_bytes() - area(builder).most_live_bytes();
  if (room > 0) {
    const std::int64_t capacity = 1 + (room - 1) / dice.between(1, 32);
    builder.emit(op::FillDirect{{capacity}, {room / capacity}, {dice.between(1, 127)}});
    builder.emit(op::FillDirect{{std::max<std::int64_t>(room % capacity, 1)}, {room % capacity > 0 ? 1 : 0}, {1}});
  }
}

// Refused asks for just enough more that it cannot be granted: one byte, where the limit was set.
template <bool Refused>
void reach_the_limit(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  fill_to_the_brim(builder);
  if (Refused) {
    const std::int64_t excess = area(builder).ceiling_bytes() - area(builder).least_live_bytes() + 1;
    const std::int64_t capacity = dice.one_in(8) ? int_max : std::max<std::int64_t>(excess, 1);
    builder.emit_without_effect(op::FillDirect{{capacity}, {1}, {1}});
  }
  builder.emit(op::AllocateDirect{builder.any_slot(), {0}});
  if (dice.one_in(2)) {
    collect(builder);
  }
  builder.emit(op::ReleaseDirect{});
  if (builder.target_has(Capability::explicit_collection)) {
    fill_to_the_brim(builder);
    builder.emit(op::ReleaseDirect{});
  }
  read_all(builder);
}

}  // namespace

void create_marked_buffer(TraceBuilder& builder, Slot slot) {
  Dice& dice = builder.dice;
  const std::int64_t capacity = std::min(spare_capacity(builder), 64 + dice.size_up_to(4 * kib));
  builder.emit(op::AllocateDirect{slot, {capacity}});
  const std::int64_t first_byte = dice.between(1, 120);
  for (std::int64_t stripe = 0; stripe < 3; ++stripe) {
    builder.emit(op::FillBuffer{slot, {capacity / 3 * stripe}, {capacity / 3}, {first_byte + stripe}});
  }
  if (dice.one_in(3)) {
    slice(builder, slot, slot);
  }
}

std::vector<Move> direct_moves() {
  using enum Capability;
  return {
      {.name = "use buffers",
       .emit = use_buffers,
       .per_case = 0.2,
       .needs = {direct_memory},
       .serves = {"DIR-01", "DIR-02"}},
      {.name = "allocate an odd buffer",
       .emit = allocate_oddly,
       .per_case = 0.2,
       .needs = {direct_memory},
       .serves = {"DIR-01"}},
      {.name = "outlive the owner",
       .emit = outlive_the_owner,
       .per_case = 0.1,
       .needs = {direct_memory},
       .serves = {"DIR-01", "DIR-02", "DIR-05"}},
      {.name = "pass through a file",
       .emit = pass_through_file,
       .per_case = 0.05,
       .needs = {direct_memory, white_box},
       .serves = {"DIR-05"}},
      {.name = "churn buffers past the limit",
       .emit = churn_past_the_limit,
       .per_case = 0.04,
       .needs = {direct_memory, explicit_collection},
       .serves = {"DIR-01", "DIR-04"}},
      {.name = "reach the direct limit",
       .emit = reach_the_limit<false>,
       .per_case = 0.06,
       .needs = {direct_memory, direct_limit, hotspot_conventions, explicit_collection},
       .serves = {"DIR-03", "DIR-04"}},
      {.name = "pass the direct limit",
       .emit = reach_the_limit<true>,
       .per_case = 1,
       .period = 50,
       .needs = {direct_memory, direct_limit, hotspot_conventions},
       .serves = {"DIR-03", "DIR-04"}},
  };
}

}  // namespace jmemcheck::generators
