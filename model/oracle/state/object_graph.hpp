// The objects of one trace and the slots that hold them. Objects have no addresses and are never reclaimed: whether
// one is alive is a question of reachability, asked when it matters.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <optional>

#include "model/contract/observation.hpp"
#include "model/contract/requirement.hpp"
#include "model/oracle/state/cells.hpp"
#include "model/oracle/state/class_hierarchy.hpp"

namespace jmemcheck::model {

enum class ObjectId : std::uint32_t { null = 0 };

constexpr Word to_word(ObjectId id) { return static_cast<Word>(id); }
constexpr ObjectId object_in(const Cell& cell) { return static_cast<ObjectId>(cell.value); }

struct Object {
  Object(Type own_type, std::int64_t length, Cell initial, std::pmr::memory_resource* memory)
      : cells(length, initial, memory), type(own_type) {}

  std::int64_t array_length() const { return type.is_array() ? cells.length() : 0; }

  Cells cells;
  Type type;
  // Set where the very existence of the object is in doubt: whatever goes wrong with it breaks this requirement.
  std::optional<Requirement> doubt;
  // Learnt on first sight.
  std::optional<std::int32_t> identity_hash;
  // Bit n is set while slot n holds the object.
  std::uint64_t holders = 0;
};

// The trace made more objects than the model keeps track of.
struct TooManyObjects {};

class ObjectGraph {
 public:
  static constexpr std::size_t max_objects = std::size_t{1} << 22;

  explicit ObjectGraph(std::span<const ClassShape> shapes);

  const ClassHierarchy& classes() const { return classes_; }

  // All cells start as `initial`. `length` is ignored for a class. References to objects lapse.
  // A foreign object gets `length` hidden cells: references that keep objects alive, and that no operation on objects
  // sees. Throws TooManyObjects.
  ObjectId create(Type type, std::int64_t length, Cell initial);

  Object& operator[](ObjectId id) { return objects_[static_cast<std::size_t>(id)]; }
  const Object& operator[](ObjectId id) const { return objects_[static_cast<std::size_t>(id)]; }

  ObjectId id_of(const Object& object) const { return static_cast<ObjectId>(&object - objects_.data()); }

  // One more than the greatest ObjectId.
  std::size_t size() const { return objects_.size(); }

  std::span<const ObjectId> slots() const { return slots_; }
  ObjectId id_in(Slot slot) const { return slots_[slot.index]; }
  // Null if the slot is.
  const Object* find(Slot slot) const { return id_in(slot) == ObjectId::null ? nullptr : &(*this)[id_in(slot)]; }
  // Both require that the slot is not null.
  Object& operator[](Slot slot) { return (*this)[id_in(slot)]; }
  const Object& operator[](Slot slot) const { return (*this)[id_in(slot)]; }

  void hold(Slot slot, ObjectId id) {
    const std::uint64_t bit = std::uint64_t{1} << slot.index;
    (*this)[slot].holders &= ~bit;
    (*this)[id].holders |= bit;
    slots_[slot.index] = id;
  }

  bool has_field(ObjectId id, FieldId field) const {
    return id != ObjectId::null && classes_.has_field((*this)[id].type, field);
  }

  Kind kind_at(const Object& object, std::int64_t index) const {
    if (object.type == foreign_type) {
      return Kind::reference;
    }
    return object.type.is_array() ? object.type.element_kind() : classes_.fields(object.type)[index].kind;
  }

  // The word that a target must observe for a reference to the object.
  Word view(ObjectId id) const {
    if (id == ObjectId::null) {
      return 0;
    }
    const Object& object = (*this)[id];
    const int slot = object.holders == 0 ? ReferenceView::no_slot : std::countr_zero(object.holders);
    return ReferenceView{object.type, static_cast<std::int32_t>(object.array_length()), slot}.encode();
  }

  // Calls `visit(ObjectId)` for what the object's cells refer to, null left out.
  template <class Visit>
  void for_each_target(const Object& object, Visit visit) const {
    // A run that spans fields of several kinds is a run of zeros, so its last cell speaks for it.
    for (const Cells::Run& run : object.cells.runs()) {
      if (run.cell.value != 0 && kind_at(object, run.end - 1) == Kind::reference) {
        visit(object_in(run.cell));
      }
    }
  }

  // Visits once each object that a slot or one of the further roots leads to.
  void for_each_reachable(std::span<const ObjectId> roots, const std::function<void(const Object&)>& visit) const;

 private:
  // Room for so many spares most traces the cost of growing.
  static constexpr std::size_t usual_objects = 4096;

  ClassHierarchy classes_;
  std::pmr::monotonic_buffer_resource cell_memory_{usual_objects * sizeof(Cells::Run)};
  // Entry 0 stands in for null, so that holding and releasing need no special case.
  std::vector<Object> objects_;
  std::array<ObjectId, slot_count> slots_{};
};

}  // namespace jmemcheck::model
