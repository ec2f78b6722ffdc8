#pragma once

#include "model/contract/operations/objects.hpp"
#include "sut/targets/in_process/inspector.hpp"
#include "sut/targets/in_process/machine.hpp"

namespace jmemcheck::in_process {

template <class Memory>
void execute(const op::New& op, Machine<Memory>& machine) {
  machine.yield(op.to, machine.memory.new_instance(op.type.type()));
}

template <class Memory>
void execute(const op::Clone& op, Machine<Memory>& machine) {
  const auto original = machine[op.from];
  if (machine.applicable(original != typename Memory::Ref{} && machine.memory.type_of(original) != foreign_type)) {
    machine.yield(op.to, machine.memory.clone(original));
  }
}

template <class Op, class Memory>
bool has_field(const Op& op, Machine<Memory>& machine) {
  return machine.applicable(machine.memory.is_instance(machine[op.object], op.field.id().class_index));
}

template <class Memory>
void execute(const op::GetField& op, Machine<Memory>& machine) {
  if (has_field(op, machine)) {
    const FieldId field = op.field.id();
    machine.out.value(widen(machine.trace.kind_of(field), machine.memory.get_field(machine[op.object], field)));
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::PutField& op, Machine<Memory>& machine) {
  if (has_field(op, machine)) {
    machine.memory.put_field(machine[op.object], op.field.id(), op.value.bits);
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::GetFieldRef& op, Machine<Memory>& machine) {
  if (has_field(op, machine)) {
    machine.yield(op.to, machine.memory.get_field_ref(machine[op.object], op.field.id()));
  }
}

template <class Memory>
void execute(const op::PutFieldRef& op, Machine<Memory>& machine) {
  if (has_field(op, machine)) {
    machine.memory.put_field_ref(machine[op.object], op.field.id(), machine[op.from]);
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::IdentityHash& op, Machine<Memory>& machine) {
  if (machine.applicable(machine[op.object] != typename Memory::Ref{})) {
    machine.out.value(widen(machine.memory.identity_hash(machine[op.object])));
    machine.out.finish();
  }
}

template <class Memory>
void execute(const op::GrowList& op, Machine<Memory>& machine) {
  const FieldId link = op.link.id();
  machine.finish_allocating(machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    const auto node = machine.memory.new_instance(Type::of_class(link.class_index));
    if (node.ok()) {
      machine.memory.put_field_ref(node.object, link, machine[op.head]);
      machine[op.head] = node.object;
    }
    return node;
  }));
}

template <class Memory>
void execute(const op::Follow& op, Machine<Memory>& machine) {
  const FieldId link = op.link.id();
  auto node = machine[op.from];
  std::int64_t links = 0;
  for (; links < op.count.value && machine.memory.is_instance(node, link.class_index); ++links) {
    node = machine.memory.get_field_ref(node, link);
    machine.out.heartbeat();
  }
  machine.out.value(links);
  machine.yield(op.to, node);
}

template <class Memory>
void execute(const op::Inspect& op, Machine<Memory>& machine) {
  if (machine.applicable(machine[op.object] != typename Memory::Ref{})) {
    Inspector<Memory>(machine, op.objects.value).inspect(machine[op.object]);
    machine.out.finish();
  }
}

}  // namespace jmemcheck::in_process
