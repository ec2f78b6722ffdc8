// Array lengths that must be refused: negative ones, and ones whose bytes pass 32 bits or the heap.

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {
namespace {

std::int64_t negative_length(Dice& dice) {
  return dice.one_in(2) ? dice.one_of<std::int64_t>({-1, -2, int_min, int_min + 1}) : -1 - dice.size_up_to(int_max);
}

void request_negative_length(TraceBuilder& builder) {
  builder.emit(op::NewArray{builder.any_slot(), builder.any_array_type(), {negative_length(builder.dice)}});
}

// Every mix of zero, positive and negative lengths that has a negative one.
void request_negative_dimension(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto rank = static_cast<int>(dice.between(2, op::NewMultiArray::max_rank));
  const std::int64_t surely_negative = dice.below(rank);
  const auto length = [&](int depth) {
    if (depth >= rank) {
      return OptionalLength::absent;
    }
    return depth == surely_negative || dice.one_in(6) ? negative_length(dice) : dice.between(0, 2);
  };
  const Type type = Type::array_of(static_cast<Kind>(dice.below(kind_count)), rank + static_cast<int>(dice.below(2)));
  builder.emit(op::NewMultiArray{builder.any_slot(), type, {length(0)}, {length(1)}, {length(2)}, {length(3)}});
}

// If the target grants the request after all, the ends and the middle show whether the array is whole.
void request_and_probe(TraceBuilder& builder, Type type, std::int64_t length) {
  const auto [slot, loaded] = builder.distinct_slots<2>();
  builder.emit(op::Drop{slot});
  builder.emit_without_effect(op::NewArray{slot, type, {length}});
  const std::array<Index, 3> indices{{{length - 1}, {length / 2}, {0}}};
  if (type.element_kind() == Kind::reference) {
    builder.emit(op::GetElementRef{loaded, slot, indices[0]});
  } else {
    for (const Index index : indices) {
      builder.emit(op::GetElement{slot, type.base(), index});
      builder.emit(op::PutElement{slot, type.base(), index, {1}});
    }
  }
  builder.emit(op::Drop{slot});
}

// The byte size lies just past a multiple of 2^31, where 32-bit arithmetic gives a small number, or the length lies at
// the end of the range of an int.
void request_overflowing_length(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const Type type = Type::array_of(static_cast<Kind>(dice.below(kind_count)));
  const std::int64_t wrap =
      TraceBuilder::length_within(type, dice.one_of<std::int64_t>({2 * gib, 4 * gib, 4 * gib, 8 * gib}));
  const std::int64_t length =
      wrap < int_max && !dice.one_in(4) ? wrap + dice.between(-4, 12) : int_max - dice.below(10);
  request_and_probe(builder, type, length);
}

void request_more_than_the_heap(TraceBuilder& builder) {
  const Type type = Type::array_of(static_cast<Kind>(builder.dice.between(1, primitive_kind_count - 1)));
  const std::int64_t bytes = builder.state().heap_ceiling_bytes() + 8 + builder.dice.size_up_to(builder.heap_bytes());
  request_and_probe(builder, type, TraceBuilder::length_within(type, bytes));
}

}  // namespace

std::vector<Move> array_limit_moves() {
  return {
      {.name = "negative length", .emit = request_negative_length, .per_case = 1, .serves = {"ARR-01"}},
      {.name = "negative dimension",
       .emit = request_negative_dimension,
       .per_case = 1,
       .needs = {Capability::multi_arrays},
       .serves = {"ARR-01"}},
      {.name = "overflowing length",
       .emit = request_overflowing_length,
       .per_case = 0.2,
       .needs = {Capability::heap_limit},
       .serves = {"ARR-03"}},
      {.name = "more than the heap",
       .emit = request_more_than_the_heap,
       .per_case = 0.1,
       .needs = {Capability::heap_limit},
       .serves = {"HEAP-06", "HEAP-14"}},
  };
}

}  // namespace jmemcheck::generators
