// Grows one trace. It keeps the state that the model predicts, so that moves can pick operands that will matter.
// The prediction may be wrong, after an OutOfMemoryError or a loop; the trace is valid all the same.
#pragma once

#include <optional>

#include "model/contract/trace.hpp"
#include "model/oracle/oracle.hpp"
#include "model/oracle/state/state.hpp"
#include "properties/generators/dice.hpp"

namespace jmemcheck::generators {

class TraceBuilder {
 public:
  // `start` has settings and classes. Ordinary moves use the first `slots` slots.
  TraceBuilder(Trace start, const TargetTraits& traits, int slots, std::uint64_t seed);

  Trace finish() && { return std::move(trace_); }

  template <class Op>
  void emit(const Op& op) {
    emit_without_effect(op);
    model::predict(trace_.operations.back(), state_);
  }

  // For an operation that is expected to be refused, or whose effect no move looks at, as with a primitive value.
  template <class Op>
  void emit_without_effect(const Op& op) {
    trace_.operations.emplace_back().assign(op);
  }

  // `emit_body` emits the operations that `op` holds.
  template <class Op, class EmitBody>
  void emit(const Op& op, EmitBody emit_body) {
    emit_without_effect(op);
    const std::size_t first = size();
    emit_body();
    trace_.operations[first - 1].body_size = static_cast<std::uint32_t>(size() - first);
  }

  // For a body that has slots of its own, all empty at first. `emit_body` gets the builder for it.
  template <class Op, class EmitBody>
  void emit_apart(const Op& op, EmitBody emit_body) {
    TraceBuilder apart({trace_.settings, trace_.classes}, state_.traits, slots_, dice.bits());
    emit_body(apart);
    const std::vector<Operation>& body = apart.trace_.operations;
    emit(op, [&] { trace_.operations.insert(trace_.operations.end(), body.begin(), body.end()); });
  }

  std::size_t size() const { return trace_.operations.size(); }
  // Moves may add to these.
  std::vector<ScriptedClass>& scripted() { return trace_.scripted; }
  const model::State& state() const { return state_; }
  const model::ObjectGraph& graph() const { return state_.graph; }
  bool target_has(Capability capability) const { return state_.traits.capabilities.has(capability); }
  std::int64_t heap_bytes() const { return trace_.settings.max_heap_bytes(); }

  // The bytes that may still be made live without coming near exhaustion. Walks the whole graph.
  std::int64_t spare_bytes() const {
    return std::max<std::int64_t>(0,
                                  heap_bytes() / 2 - state_.traits.own_heap_bytes - state_.live_footprint().most_bytes);
  }

  int slots() const { return slots_; }
  Slot any_slot() { return {dice.below(slots_)}; }

  // Distinct slots, for a scenario that must not overwrite its own objects. Requires N <= min_slots.
  static constexpr int min_slots = 4;
  template <std::size_t N>
  std::array<Slot, N> distinct_slots() {
    std::array<Slot, N> chosen{any_slot()};
    for (std::size_t i = 1; i < N; ++i) {
      chosen[i] = {(chosen[i - 1].index + 1) % slots_};
    }
    return chosen;
  }

  // A slot whose object `suits`, if one of the next few from a random start has one.
  template <class Suits>
  std::optional<Slot> slot_with(Suits suits) {
    // Four at a time and without a branch, because whether one suits cannot be predicted.
    constexpr int group = min_slots;
    const std::int64_t start = any_slot().index;
    const auto nth = [&](int n) { return Slot{start + n < slots_ ? start + n : start + n - slots_}; };
    for (int first = 0; first < std::min(slots_, 12); first += group) {
      unsigned suiting = 0;
#pragma GCC unroll 4
      for (int n = 0; n < group; ++n) {
        const model::ObjectId id = graph().id_in(nth(std::min(first + n, slots_ - 1)));
        suiting |= (unsigned{id != model::ObjectId::null} & unsigned{suits(graph()[id])}) << n;
      }
      if (suiting != 0) {
        return nth(first + std::countr_zero(suiting));
      }
    }
    return std::nullopt;
  }
  std::optional<Slot> slot_with_object() {
    return slot_with([](const model::Object&) { return true; });
  }

  Type any_class() { return Type::of_class(static_cast<int>(dice.below(std::ssize(trace_.classes)))); }

  // A field of the given sort that instances of the class have, if there is one.
  std::optional<model::ClassHierarchy::Field> field_of(Type type, bool reference);
  // A reference field of any class. Every generated trace has one.
  FieldId any_reference_field();

  // Mostly of one dimension, and often Object[].
  Type any_array_type();

  // The greatest length at which an array of the type takes at most about so many bytes.
  static std::int64_t length_within(Type type, std::int64_t bytes) {
    return bytes / (type.element_kind() == Kind::reference ? 8 : (least_bits(type.base()) + 7) / 8);
  }

  Dice dice;

 private:
  Trace trace_;
  model::State state_;
  int slots_;
  // For each field of each class: the nearest primitive field and the nearest reference field from there on.
  using NextOfSort = std::array<std::uint32_t, 2>;
  std::vector<std::vector<NextOfSort>> next_of_sort_;
};

}  // namespace jmemcheck::generators
