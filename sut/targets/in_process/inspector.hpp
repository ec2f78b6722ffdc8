// The breadth-first reading that op::Inspect describes.
#pragma once

#include <array>

#include "model/contract/operations/objects.hpp"
#include "sut/targets/in_process/machine.hpp"
#include "sut/targets/in_process/primitives.hpp"

namespace jmemcheck::in_process {

// Calls `visit(field, kind)` for each field of the class, those of superclasses first.
template <class Visit>
void for_each_field(const Trace& trace, int class_index, Visit&& visit) {
  const ClassShape& shape = trace.classes[class_index];
  if (shape.superclass) {
    for_each_field(trace, *shape.superclass, visit);
  }
  for (int position = 0; position < std::ssize(shape.fields); ++position) {
    visit(FieldId{class_index, position}, shape.fields[position]);
  }
}

// How many elements at the front are equal to the first. Requires at least one.
template <class Stored>
std::int32_t leading_run(std::span<const Stored> elements) {
  // Comparing the array with itself one element further on lets memcmp skip long runs.
  constexpr std::size_t block = 64;
  std::size_t end = 1;
  while (end + block <= elements.size() &&
         std::memcmp(&elements[end - 1], &elements[end], block * sizeof(Stored)) == 0) {
    end += block;
  }
  while (end < elements.size() && elements[end] == elements.front()) {
    ++end;
  }
  return static_cast<std::int32_t>(end);
}

template <class Stored>
void observe_runs(ObservationWriter& out, std::span<const Stored> rest) {
  for (int runs = 0; runs < op::Inspect::max_runs && !rest.empty(); ++runs) {
    const std::int32_t run = leading_run(rest);
    out.value(run);
    out.value(widen(rest.front()));
    rest = rest.subspan(run);
  }
}

template <class Memory>
class Inspector {
 public:
  using Ref = typename Memory::Ref;

  Inspector(Machine<Memory>& machine, std::size_t max_objects)
      : machine_(machine), memory_(machine.memory), max_objects_(max_objects) {}

  void inspect(Ref first) {
    queue_[queued_++] = first;
    for (std::size_t next = 0; next < queued_; ++next) {
      const Ref object = queue_[next];
      const Type type = memory_.type_of(object);
      if (type.is_array()) {
        type.element_kind() == Kind::reference ? read_references(object) : read_primitives(object, type.base());
      } else if (type.code() != Type::foreign_code) {
        read_fields(object, type);
      }
    }
  }

 private:
  void read_fields(Ref object, Type type) {
    for_each_field(machine_.trace, type.class_index(), [&](FieldId field, Kind kind) {
      if (kind == Kind::reference) {
        observe(memory_.get_field_ref(object, field));
      } else {
        machine_.out.value(widen(kind, memory_.get_field(object, field)));
      }
    });
  }

  void read_references(Ref array) {
    const std::int32_t length = memory_.length(array);
    for (std::int32_t runs = 0, end = 0; runs < op::Inspect::max_runs && end < length; ++runs) {
      const std::int32_t start = end;
      const Ref element = memory_.get_element_ref(array, start);
      do {
        ++end;
      } while (end < length && memory_.get_element_ref(array, end) == element);
      machine_.out.value(end - start);
      observe(element);
    }
  }

  void read_primitives(Ref array, Kind kind) {
    with_storage_type(kind, [&]<class Stored>(Stored) {
      observe_runs<Stored>(machine_.out, memory_.template elements<Stored>(array));
    });
  }

  void observe(Ref object) {
    if (object == Ref{}) {
      machine_.out.value(0);
      return;
    }
    const ReferenceView view = machine_.view(object);
    machine_.out.value(view.encode());
    if (view.slot == ReferenceView::no_slot && queued_ < max_objects_) {
      queue_[queued_++] = object;
    }
  }

  Machine<Memory>& machine_;
  Memory& memory_;
  std::size_t max_objects_;
  std::array<Ref, op::Inspect::max_objects> queue_;
  std::size_t queued_ = 0;
};

}  // namespace jmemcheck::in_process
