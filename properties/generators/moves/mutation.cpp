#include "properties/generators/moves/mutation.hpp"

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/objects.hpp"
#include "properties/generators/move.hpp"

namespace jmemcheck::generators {
namespace {

using model::Object;

constexpr std::int64_t small_length = 130;

// Half of the new objects are read at once, before anything else can have touched them.
void maybe_inspect(TraceBuilder& builder, Slot slot, std::int64_t objects = 1) {
  if (builder.dice.one_in(2)) {
    builder.emit_without_effect(op::Inspect{slot, {objects}});
  }
}

void create_instance(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  builder.emit(op::New{slot, builder.any_class()});
  maybe_inspect(builder, slot);
}

void create_array(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  builder.emit(op::NewArray{slot, builder.any_array_type(), {builder.dice.size_up_to(small_length)}});
  maybe_inspect(builder, slot);
}

void create_multi_array(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto dimensions = static_cast<int>(dice.between(1, 5));
  const std::int64_t rank = dice.between(1, dimensions);
  const auto length = [&](int depth) {
    return depth < rank ? dice.size_up_to(rank > 2 ? 3 : 5) : OptionalLength::absent;
  };
  const Slot slot = builder.any_slot();
  const Type type = Type::array_of(static_cast<Kind>(dice.below(kind_count)), dimensions);
  builder.emit(op::NewMultiArray{slot, type, {length(0)}, {length(1)}, {length(2)}, {length(3)}});
  maybe_inspect(builder, slot, 32);
  // Rows are distinct only if the second is not the one that a slot now holds.
  if (rank > 1 && dice.one_in(2)) {
    builder.emit(op::GetElementRef{builder.any_slot(), slot, {0}});
    builder.emit_without_effect(op::Inspect{slot, {1}});
  }
}

void clone_object(TraceBuilder& builder) {
  if (const auto from = builder.slot_with([](const Object& object) { return object.array_length() <= small_length; })) {
    const Slot to = builder.any_slot();
    builder.emit(op::Clone{to, *from});
    maybe_inspect(builder, to);
  }
}

// Evaluates every condition, so that there is no branch to mispredict.
constexpr bool all_hold(auto... conditions) { return (unsigned{conditions} & ...) != 0; }

constexpr auto is_instance = [](const Object& object) {
  return all_hold(!object.type.is_array(), object.cells.length() > 0);
};
constexpr auto has_elements = [](const Object& object) {
  return all_hold(object.type.is_array(), object.cells.length() > 0);
};
constexpr auto holds_primitives = [](Type array) {
  return all_hold(array.dimensions() == 1, array.base() != Kind::reference);
};
constexpr auto has_primitive_elements = [](const Object& object) {
  return all_hold(has_elements(object), holds_primitives(object.type));
};
constexpr auto has_reference_elements = [](const Object& object) {
  return all_hold(has_elements(object), !holds_primitives(object.type));
};

Index any_index(TraceBuilder& builder, Slot array) {
  return {builder.dice.position_up_to(builder.graph()[array].array_length() - 1)};
}

template <class Access>
void access_field(TraceBuilder& builder, bool reference, Access access) {
  if (const auto slot = builder.slot_with(is_instance)) {
    if (const auto field = builder.field_of(builder.graph()[*slot].type, reference)) {
      access(*slot, field->id, field->kind);
    }
  }
}

void write_field(TraceBuilder& builder) {
  access_field(builder, false, [&](Slot slot, FieldId field, Kind kind) {
    builder.emit_without_effect(op::PutField{slot, field, {builder.dice.value(kind)}});
  });
}

void read_field(TraceBuilder& builder) {
  access_field(builder, false,
               [&](Slot slot, FieldId field, Kind) { builder.emit_without_effect(op::GetField{slot, field}); });
}

void link_field(TraceBuilder& builder) {
  access_field(builder, true,
               [&](Slot slot, FieldId field, Kind) { builder.emit(op::PutFieldRef{slot, field, builder.any_slot()}); });
}

void traverse_field(TraceBuilder& builder) {
  access_field(builder, true,
               [&](Slot slot, FieldId field, Kind) { builder.emit(op::GetFieldRef{builder.any_slot(), slot, field}); });
}

void write_element(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with(has_primitive_elements)) {
    const Kind kind = builder.graph()[*slot].type.base();
    builder.emit_without_effect(op::PutElement{*slot, kind, any_index(builder, *slot), {builder.dice.value(kind)}});
  }
}

void read_element(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with(has_primitive_elements)) {
    builder.emit_without_effect(op::GetElement{*slot, builder.graph()[*slot].type.base(), any_index(builder, *slot)});
  }
}

void fill_elements(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with(has_primitive_elements)) {
    const Object& array = builder.graph()[*slot];
    const Index start = any_index(builder, *slot);
    const Count count{builder.dice.position_up_to(array.array_length() - start.value)};
    builder.emit_without_effect(
        op::FillArray{*slot, array.type.base(), start, count, {builder.dice.value(array.type.base())}});
  }
}

void link_element(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with(has_reference_elements)) {
    const Type type = builder.graph()[*slot].type;
    const auto element = builder.slot_with(
        [&](const Object& object) { return type == object_array || object.type == type.component(); });
    builder.emit(op::PutElementRef{*slot, any_index(builder, *slot), element.value_or(builder.any_slot())});
  }
}

void traverse_element(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with(has_reference_elements)) {
    builder.emit(op::GetElementRef{builder.any_slot(), *slot, any_index(builder, *slot)});
  }
}

// Often within one array, so that the ranges overlap in either direction.
void copy_elements(TraceBuilder& builder) {
  const auto source = builder.slot_with(has_elements);
  if (!source) {
    return;
  }
  const Object& from = builder.graph()[*source];
  const Slot destination = builder.slot_with([&](const Object& to) { return to.type == from.type; }).value_or(*source);
  const std::int64_t room = builder.graph()[destination].array_length();
  Dice& dice = builder.dice;
  const std::int64_t count = dice.size_up_to(std::min(from.array_length(), room));
  builder.emit(op::ArrayCopy{*source,
                             {dice.position_up_to(from.array_length() - count)},
                             destination,
                             {dice.position_up_to(room - count)},
                             {count}});
}

void move_reference(TraceBuilder& builder) { builder.emit(op::Move{builder.any_slot(), builder.any_slot()}); }

void drop_reference(TraceBuilder& builder) { builder.emit(op::Drop{builder.any_slot()}); }

void hash_object(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with_object()) {
    builder.emit(op::IdentityHash{*slot});
  }
}

void inspect_object(TraceBuilder& builder) {
  if (const auto slot = builder.slot_with_object()) {
    builder.emit_without_effect(op::Inspect{*slot, {1 + builder.dice.size_up_to(7)}});
  }
}

// An access that the object may not allow: the target must know each object's class and length to say so.
void access_blindly(TraceBuilder& builder) {
  const Slot slot = builder.any_slot();
  const Object* object = builder.graph().find(slot);
  const Index just_outside{object == nullptr ? 0 : object->array_length()};
  switch (builder.dice.below(3)) {
    case 0:
      return builder.emit(op::GetFieldRef{builder.any_slot(), slot, builder.any_reference_field()});
    case 1:
      return builder.emit(op::GetElementRef{builder.any_slot(), slot, just_outside});
    default:
      return builder.emit_without_effect(op::GetElement{slot, builder.dice.primitive_kind(), {0}});
  }
}

// Long enough for a JIT compiler to take over the code that the body runs.
void run_hot_loop(TraceBuilder& builder) {
  const Count rounds{builder.dice.one_of<std::int64_t>({3, 100, 2000, 12000})};
  builder.emit(op::Repeat{rounds}, [&] {
    for (std::int64_t steps = builder.dice.between(1, 4); steps > 0; --steps) {
      mutate(builder);
    }
  });
}

}  // namespace

void create_marked_object(TraceBuilder& builder, Slot slot) {
  Dice& dice = builder.dice;
  if (dice.one_in(2)) {
    const Kind kind = dice.primitive_kind();
    const std::int64_t length = 1 + dice.size_up_to(8);
    builder.emit(op::NewArray{slot, Type::array_of(kind), {length}});
    builder.emit_without_effect(op::PutElement{slot, kind, {length - 1}, {dice.value(kind)}});
    return;
  }
  const Type type = builder.any_class();
  builder.emit(op::New{slot, type});
  if (const auto field = builder.field_of(type, false)) {
    builder.emit_without_effect(op::PutField{slot, field->id, {dice.value(field->kind)}});
  }
}

void mutate(TraceBuilder& builder) {
  builder.dice.one_of({create_instance, create_array, write_field, read_field, link_field, traverse_field,
                       write_element, read_element, link_element, traverse_element, copy_elements,
                       builder.target_has(Capability::cloning) ? clone_object : create_instance})(builder);
}

void audit(TraceBuilder& builder) {
  const bool with_hashes = builder.target_has(Capability::identity_hashes) && builder.dice.one_in(2);
  for (Slot slot{0}; slot.index < builder.slots(); ++slot.index) {
    if (builder.graph().find(slot) != nullptr) {
      builder.emit_without_effect(op::Inspect{slot, {builder.dice.one_of<std::int64_t>({1, 4, 4, 24})}});
      if (with_hashes) {
        builder.emit(op::IdentityHash{slot});
      }
    }
  }
}

std::vector<Move> mutation_moves() {
  return {
      {.name = "create instance", .emit = create_instance, .share = 14},
      {.name = "create array", .emit = create_array, .share = 10},
      {.name = "create multi-array", .emit = create_multi_array, .share = 2, .needs = {Capability::multi_arrays}},
      {.name = "clone", .emit = clone_object, .share = 3, .needs = {Capability::cloning}},
      {.name = "write field", .emit = write_field, .share = 10},
      {.name = "read field", .emit = read_field, .share = 8},
      {.name = "link field", .emit = link_field, .share = 12},
      {.name = "traverse field", .emit = traverse_field, .share = 5},
      {.name = "write element", .emit = write_element, .share = 6},
      {.name = "read element", .emit = read_element, .share = 6},
      {.name = "fill elements", .emit = fill_elements, .share = 2},
      {.name = "link element", .emit = link_element, .share = 10},
      {.name = "traverse element", .emit = traverse_element, .share = 3},
      {.name = "copy elements", .emit = copy_elements, .share = 3},
      {.name = "move", .emit = move_reference, .share = 2},
      {.name = "drop", .emit = drop_reference, .share = 1},
      {.name = "hash", .emit = hash_object, .share = 4, .needs = {Capability::identity_hashes}},
      {.name = "inspect", .emit = inspect_object, .share = 5},
      {.name = "access blindly", .emit = access_blindly, .share = 1},
      {.name = "hot loop", .emit = run_hot_loop, .per_case = 0.05},
  };
}

}  // namespace jmemcheck::generators
