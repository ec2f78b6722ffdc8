// Metadata and compiled code in bulk. Most of these do nothing unless the trace has the limit that they are after.

#include "model/contract/operations/metadata.hpp"

#include "model/oracle/state/method_area.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/classes.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

// The least that a long constant takes in any VM.
constexpr std::int64_t constant_bytes = 8;

// Large classes are the quickest way through a limit. One takes a small part of it even so.
std::int64_t any_constants(Dice& dice, std::int64_t limit_bytes) {
  const std::int64_t most = std::min(op::Constants::info.max, limit_bytes / 1536);
  return dice.between(most / 4, most);
}

void fill_and_release(TraceBuilder& builder, const op::FillMetadata& fill) {
  builder.emit(fill);
  for (std::int64_t steps = builder.dice.below(8); steps > 0; --steps) {
    builder.dice.one_in(2) ? mutate(builder) : step_with_classes(builder);
  }
  builder.emit(op::ReleaseMetadata{});
}

// The count would pass the limit by a quarter, so that a target which ignores it stops there.
void exhaust_metadata(TraceBuilder& builder) {
  const std::optional<std::int64_t> limit = area_of(builder).total_limit();
  if (!limit) {
    return;
  }
  Dice& dice = builder.dice;
  const std::int64_t constants = any_constants(dice, *limit);
  const std::int64_t ceiling_bytes = *limit + 2 * builder.state().traits.heap_granule_bytes;
  const op::FillMetadata fill{{ceiling_bytes * 5 / 4 / constant_bytes / constants},
                              {constants},
                              {0},
                              {dice.one_of<std::int64_t>({1, 4, 64, 1000})}};
  for (std::int64_t rounds = dice.between(1, 2); rounds > 0; --rounds) {
    fill_and_release(builder, fill);
  }
}

void exhaust_class_space(TraceBuilder& builder) {
  if (const std::optional<std::int64_t> limit = area_of(builder).limit(Setting::class_space)) {
    // With 4,096 inherited methods a class takes 32 KiB in HotSpot, which may raise the limit to 16 MiB. A VM without
    // method tables needs more than 128 bytes.
    const std::int64_t methods = *limit < mib ? 16 : 4096;
    fill_and_release(builder, {{2048}, {0}, {methods}, {builder.dice.one_of<std::int64_t>({16, 256, 4096})}});
  }
}

// A constant takes twice its least size in HotSpot, so this much would pass the limit if none of it were reused.
void turn_metadata_over(TraceBuilder& builder) {
  const std::optional<std::int64_t> limit = area_of(builder).total_limit();
  if (!limit) {
    return;
  }
  Dice& dice = builder.dice;
  const op::Constants constants{any_constants(dice, *limit)};
  const Count count{*limit * 5 / 8 / constant_bytes / constants.value};
  builder.emit(op::ChurnLoaders{count, constants});
  builder.emit(op::RejectDefinitions{count, constants, {dice.below(op::RejectDefinitions::reason_count)}});
}

void outgrow_the_heap(TraceBuilder& builder) {
  const std::int64_t heap_bytes = builder.state().heap_ceiling_bytes();
  const bool is_cheap = builder.heap_bytes() <= builder.state().traits.least_heap_bytes;
  if (is_cheap && !area_of(builder).total_limit() && !area_of(builder).limit(Setting::class_space)) {
    constexpr std::int64_t constants = 8192;
    builder.emit(op::FillMetadata{{heap_bytes / constant_bytes / constants + 1}, {constants}, {0}, {16}});
    builder.emit(op::ReleaseMetadata{});
  }
}

void fill_code_cache(TraceBuilder& builder) {
  if (area_of(builder).limit(Setting::code_cache)) {
    builder.emit(op::HeatCode{{builder.dice.between(96, 128)}, {builder.state().traits.hot_rounds > 1 ? 256 : 4}});
  }
}

}  // namespace

std::vector<Move> metadata_moves() {
  return {
      {.name = "exhaust metadata",
       .emit = exhaust_metadata,
       .per_case = 1,
       .opens_configuration = true,
       .needs = {Capability::metadata_limit},
       .serves = {"META-05", "META-07", "META-08", "META-10"}},
      {.name = "turn metadata over",
       .emit = turn_metadata_over,
       .per_case = 1,
       .opens_configuration = true,
       .needs = {Capability::metadata_limit},
       .serves = {"META-07"}},
      {.name = "exhaust the class space",
       .emit = exhaust_class_space,
       .per_case = 1,
       .opens_configuration = true,
       .needs = {Capability::class_space_limit},
       .serves = {"META-05", "META-11"}},
      {.name = "outgrow the heap with metadata",
       .emit = outgrow_the_heap,
       .per_case = 0.01,
       .needs = {Capability::metaspace_limit},
       .serves = {"META-08"}},
      {.name = "fill the code cache",
       .emit = fill_code_cache,
       .per_case = 1,
       .opens_configuration = true,
       .needs = {Capability::code_cache_limit},
       .serves = {"META-12"}},
  };
}

}  // namespace jmemcheck::generators
