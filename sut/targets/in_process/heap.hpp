#pragma once

#include <utility>

#include "model/contract/operations/heap.hpp"
#include "sut/targets/in_process/inspector.hpp"
#include "sut/targets/in_process/machine.hpp"

namespace jmemcheck::in_process {

template <class Memory>
void execute(const op::CollectYoung& /*op*/, Machine<Memory>& machine) {
  machine.memory.collect_young();
  machine.finish_allocating();
}

template <class Memory>
void execute(const op::CollectFull& /*op*/, Machine<Memory>& machine) {
  machine.memory.collect_full();
  machine.finish_allocating();
}

// Dirties a new object as op::Churn describes, and says whether it was zeroed before.
template <class Memory>
bool soil(Machine<Memory>& machine, typename Memory::Ref object, Type type) {
  using Ref = typename Memory::Ref;
  Memory& memory = machine.memory;
  const auto dirt = [](Kind kind) { return kind == Kind::boolean ? Word{1} : ~Word{0}; };
  bool zeroed = true;
  if (!type.is_array()) {
    for_each_field(machine.trace, type.class_index(), [&](FieldId field, Kind kind) {
      zeroed &=
          kind == Kind::reference ? memory.get_field_ref(object, field) == Ref{} : memory.get_field(object, field) == 0;
    });
    for_each_field(machine.trace, type.class_index(), [&](FieldId field, Kind kind) {
      kind == Kind::reference ? memory.put_field_ref(object, field, object)
                              : memory.put_field(object, field, dirt(kind));
    });
  } else if (type.element_kind() == Kind::reference) {
    for (std::int32_t i = 0, length = memory.length(object); i < length; ++i) {
      zeroed &= memory.get_element_ref(object, i) == Ref{};
      memory.put_element_ref(object, i, type == object_array ? object : Ref{});
    }
  } else {
    with_storage_type(type.base(), [&]<class Stored>(Stored) {
      if (const std::span<Stored> all = memory.template elements<Stored>(object); !all.empty()) {
        zeroed = all.front() == 0 && std::memcmp(all.data(), all.data() + 1, all.size_bytes() - sizeof(Stored)) == 0;
        std::memset(all.data(), static_cast<std::uint8_t>(dirt(type.base())), all.size_bytes());
      }
    });
  }
  return zeroed;
}

template <class Memory>
void execute(const op::Churn& op, Machine<Memory>& machine) {
  const Type type = op.type.type();
  Word dirty = 0;
  const auto last = machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    const auto created = machine.create(type, op.length.value);
    if (created.ok()) {
      machine[scratch_root] = created.object;
      dirty += soil(machine, created.object, type) ? 0 : 1;
    }
    return created;
  });
  machine[scratch_root] = {};
  machine.out.value(dirty);
  machine.finish_allocating(last);
}

template <class Memory>
void execute(const op::FillHeap& op, Machine<Memory>& machine) {
  Memory& memory = machine.memory;
  const auto last = machine.create_many(op.count.value, [&](std::int64_t n) {
    if (op.chunk_bytes.value > 0) {
      const auto chunk = memory.new_array(Type::array_of(Kind::byte), static_cast<std::int32_t>(op.chunk_bytes.value));
      if (!chunk.ok()) {
        return chunk;
      }
      const auto bytes = memory.template elements<std::int8_t>(chunk.object);
      bytes.front() = bytes.back() = static_cast<std::int8_t>(op::FillHeap::stamp(n));
      machine[scratch_root] = chunk.object;
    }
    const auto link = memory.new_array(object_array, 2);
    if (link.ok()) {
      memory.put_element_ref(link.object, 0, std::exchange(machine[ballast_root], link.object));
      memory.put_element_ref(link.object, 1, machine[scratch_root]);
    }
    return link;
  });
  machine[scratch_root] = {};
  machine.finish_allocating(last);
}

template <class Memory>
void execute(const op::ReleaseBallast& /*op*/, Machine<Memory>& machine) {
  using Ref = typename Memory::Ref;
  Memory& memory = machine.memory;
  Word links = 0;
  Word chunk_bytes = 0;
  Word stamps = 0;
  for (Ref link = std::exchange(machine[ballast_root], Ref{}); link != Ref{}; ++links) {
    if (const Ref chunk = memory.get_element_ref(link, 1); chunk != Ref{}) {
      const auto bytes = memory.template elements<std::int8_t>(chunk);
      chunk_bytes += bytes.size();
      stamps += bytes.empty() ? 0 : widen(bytes.front()) + widen(bytes.back());
    }
    const Ref previous = memory.get_element_ref(link, 0);
    memory.put_element_ref(std::exchange(link, previous), 0, Ref{});
  }
  machine.out.value(links);
  machine.out.value(chunk_bytes);
  machine.out.value(stamps);
  machine.out.finish();
}

}  // namespace jmemcheck::in_process
