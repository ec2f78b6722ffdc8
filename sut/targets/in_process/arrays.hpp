#pragma once

#include "model/contract/operations/arrays.hpp"
#include "sut/targets/in_process/machine.hpp"
#include "sut/targets/in_process/primitives.hpp"

namespace jmemcheck::in_process {

template <class Memory>
void execute(const op::NewArray& op, Machine<Memory>& machine) {
  machine.yield(op.to, machine.memory.new_array(op.type.type(), static_cast<std::int32_t>(op.length.value)));
}

template <class Memory>
void execute(const op::NewMultiArray& op, Machine<Memory>& machine) {
  std::array<std::int32_t, op::NewMultiArray::max_rank> lengths{};
  std::ranges::copy(op.lengths(), lengths.begin());
  machine.yield(op.to, machine.memory.new_multi_array(op.type.type(), std::span(lengths).first(op.rank())));
}

// The type of the array in the slot if it reaches up to `end`, and else one that no array has.
template <class Memory>
Type type_if_long_enough(Machine<Memory>& machine, Slot slot, std::int64_t end) {
  const auto array = machine[slot];
  const Type none = Type::from_code(Type::foreign_code);
  const Type type = array == typename Memory::Ref{} ? none : machine.memory.type_of(array);
  return type.is_array() && end <= machine.memory.length(array) ? type : none;
}

template <class Memory>
bool has_elements(Machine<Memory>& machine, Slot slot, Kind kind, std::int64_t end) {
  const Type type = type_if_long_enough(machine, slot, end);
  return machine.applicable(type.is_array() && type.element_kind() == kind);
}

template <class Memory>
void execute(const op::GetElement& op, Machine<Memory>& machine) {
  if (has_elements(machine, op.array, op.kind.kind(), op.index.value + 1)) {
    with_storage_type(op.kind.kind(), [&]<class Stored>(Stored) {
      machine.out.value(widen(machine.memory.template elements<Stored>(machine[op.array])[op.index.value]));
    });
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::FillArray& op, Machine<Memory>& machine) {
  if (has_elements(machine, op.array, op.kind.kind(), op.start.value + op.count.value)) {
    with_storage_type(op.kind.kind(), [&]<class Stored>(Stored) {
      const auto elements = machine.memory.template elements<Stored>(machine[op.array]);
      std::ranges::fill(elements.subspan(op.start.value, op.count.value), static_cast<Stored>(op.value.bits));
    });
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::PutElement& op, Machine<Memory>& machine) {
  execute(op::FillArray{op.array, op.kind, op.index, {1}, op.value}, machine);
}

template <class Memory>
void execute(const op::GetElementRef& op, Machine<Memory>& machine) {
  if (has_elements(machine, op.array, Kind::reference, op.index.value + 1)) {
    machine.yield(op.to, machine.memory.get_element_ref(machine[op.array], op.index.value));
  }
}

template <class Memory>
void execute(const op::PutElementRef& op, Machine<Memory>& machine) {
  const Type type = type_if_long_enough(machine, op.array, op.index.value + 1);
  const auto element = machine[op.from];
  const auto fits = [&] {
    return element == typename Memory::Ref{} || machine.memory.type_of(element) == type.component();
  };
  if (machine.applicable(type == object_array || (type.is_array() && type.dimensions() > 1 && fits()))) {
    machine.memory.put_element_ref(machine[op.array], op.index.value, element);
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::ArrayCopy& op, Machine<Memory>& machine) {
  const Type source = type_if_long_enough(machine, op.source, op.source_start.value + op.count.value);
  const Type destination = type_if_long_enough(machine, op.destination, op.destination_start.value + op.count.value);
  if (machine.applicable(source.is_array() && source == destination)) {
    machine.finish_allocating(machine.memory.array_copy(machine[op.source], op.source_start.value,
                                                        machine[op.destination], op.destination_start.value,
                                                        op.count.value));
  }
}

template <class Memory>
void execute(const op::Populate& op, Machine<Memory>& machine) {
  if (machine.applicable(type_if_long_enough(machine, op.array, op.start.value + op.count.value) == object_array)) {
    machine.finish_allocating(machine.create_many(op.count.value, [&](std::int64_t n) {
      const auto element = machine.memory.new_instance(op.type.type());
      if (element.ok()) {
        machine.memory.put_element_ref(machine[op.array], op.start.value + n, element.object);
      }
      return element;
    }));
  }
}

}  // namespace jmemcheck::in_process
