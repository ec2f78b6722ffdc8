// Asks a target about its heap: usage, layouts, the messages at its limits, and a dump.

#include "model/contract/operations/measures.hpp"

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/objects.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/direct.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

void read_usage(TraceBuilder& builder) { builder.emit(op::ReadHeapUsage{}); }

// The ballast is more than the smaller of the initial sizes that are drawn.
void grow_the_heap(TraceBuilder& builder) {
  const std::int64_t chunk_bytes = std::min(8 * kib, builder.heap_bytes() / 256);
  builder.emit(op::FillHeap{{chunk_bytes}, {builder.heap_bytes() / 3 / chunk_bytes}});
  read_usage(builder);
  builder.emit(op::ReleaseBallast{});
  read_usage(builder);
}

void request_longest_array(TraceBuilder& builder) {
  builder.emit_without_effect(op::NewArray{builder.any_slot(), builder.any_array_type(), {int_max}});
}

// A JVM loads hundreds of classes to measure, for which a limit on metadata makes no allowance.
void measure_types(TraceBuilder& builder) {
  const Settings& settings = builder.state().settings;
  if (settings.get(Setting::max_metaspace) || settings.get(Setting::class_space) ||
      settings.get(Setting::max_permanent)) {
    return;
  }
  for (int round = 0; round < 8; ++round) {
    builder.emit(op::Measure{builder.any_class(), {0}});
    builder.emit(op::Measure{builder.any_array_type(), {builder.dice.size_up_to(300)}});
  }
}

// Makes a path of fields and elements that is the only one to its end, beside whatever the slots hold already.
void dump_a_path(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [head, holder] = builder.distinct_slots<2>();
  const bool ends_in_buffer = builder.target_has(Capability::direct_memory) && dice.one_in(2);
  ends_in_buffer ? create_marked_buffer(builder, head) : create_marked_object(builder, head);
  for (std::int64_t steps = dice.between(1, 5); steps > 0; --steps) {
    const Type type = builder.any_class();
    if (const auto link = builder.field_of(type, true); link && !dice.one_in(3)) {
      builder.emit(op::New{holder, type});
      builder.emit(op::PutFieldRef{holder, link->id, head});
    } else {
      const std::int64_t length = 1 + dice.size_up_to(4000);
      builder.emit(op::NewArray{holder, object_array, {length}});
      builder.emit(op::PutElementRef{holder, {dice.position_up_to(length - 1)}, head});
    }
    builder.emit(op::Move{head, holder});
  }
  builder.emit(op::ExhaustAndDump{{builder.state().heap_ceiling_bytes() / 4}});
}

}  // namespace

std::vector<Move> measure_moves() {
  using enum Capability;
  return {
      {.name = "read heap usage", .emit = read_usage, .per_case = 1, .needs = {heap_usage}, .serves = {"HEAP-08"}},
      {.name = "grow the heap",
       .emit = grow_the_heap,
       .per_case = 0.03,
       .needs = {heap_usage, heap_limit},
       .serves = {"HEAP-08"}},
      {.name = "longest array",
       .emit = request_longest_array,
       .per_case = 0.1,
       .needs = {heap_limit, hotspot_conventions},
       .serves = {"HEAP-09"}},
      {.name = "measure types",
       .emit = measure_types,
       .per_case = 0.2,
       .needs = {object_layout},
       .serves = {"LAY-01", "LAY-02", "LAY-05"}},
      {.name = "dump a path",
       .emit = dump_a_path,
       .per_case = 0.09,
       .needs = {heap_dumps, heap_limit},
       .serves = {"HEAP-10", "DIR-03"}},
  };
}

}  // namespace jmemcheck::generators
