// Loaders and classes in slots: definitions, statics, constants, resolution and unloading.

#include "model/contract/operations/classes.hpp"

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/contract/operations/threads.hpp"
#include "model/oracle/state/method_area.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/classes.hpp"

namespace jmemcheck::generators {
namespace {

template <class Find>
std::optional<Slot> slot_where(TraceBuilder& builder, Find find) {
  const std::int64_t first = builder.any_slot().index;
  for (std::int64_t i = 0; i < builder.slots(); ++i) {
    const Slot slot{(first + i) % builder.slots()};
    const model::Object* object = builder.graph().find(slot);
    if (object != nullptr && object->type == foreign_type && (area_of(builder).*find)(slot) != nullptr) {
      return slot;
    }
  }
  return std::nullopt;
}

// Keeps loaders in slots from filling a limited method area, which is for the moves that release it afterwards.
bool may_load(const TraceBuilder& builder) {
  const model::Metadata& created = area_of(builder).created();
  return created.total.most_bytes < area_of(builder).total_limit().value_or(64 * mib) &&
         created.class_space.most_bytes < area_of(builder).limit(Setting::class_space).value_or(gib) * 4;
}

op::ClassName any_name(Dice& dice) { return {dice.below(op::class_name_count)}; }
op::ClassSeed any_seed(Dice& dice) { return {dice.below(op::class_seed_count)}; }

void write_static(TraceBuilder& builder, Slot type, Kind kind) {
  builder.emit(op::PutStatic{type, kind, {builder.dice.value(kind)}});
}

void define_damaged(TraceBuilder& builder, Slot loader, op::ClassName name) {
  Dice& dice = builder.dice;
  const std::int64_t damage =
      dice.one_in(4) ? std::int64_t{op::DefineDamaged::truncated} : dice.below(op::DefineDamaged::damage_count);
  builder.emit(op::DefineDamaged{loader, name, {damage}, {dice.size_up_to(4096)}});
}

void resolve(TraceBuilder& builder, Slot to, Slot type, op::ClassName name) {
  builder.emit(op::Resolve{to, type, name, {builder.dice.below(op::Resolve::use_count)}});
}

void collect_to_unload(TraceBuilder& builder) {
  builder.dice.one_in(3) ? builder.emit(op::CollectYoung{}) : builder.emit(op::CollectFull{});
}

void use_class(TraceBuilder& builder, Slot type) {
  Dice& dice = builder.dice;
  const Slot other = builder.any_slot();
  const Kind kind = dice.one_in(2) ? Kind::long_int : dice.primitive_kind();
  switch (dice.below(10)) {
    case 0:
      return write_static(builder, type, kind);
    case 1:
      return builder.emit(op::GetStatic{type, kind});
    case 2:
      return builder.emit(op::PutStaticRef{type, other});
    case 3:
      return builder.emit(op::GetStaticRef{other, type});
    case 4:
      return builder.emit(op::LoadConstant{type, dice.primitive_kind()});
    case 5:
      return builder.emit(op::NewOfClass{other, type, {dice.one_in(2) ? 0 : dice.between(1, 3)}});
    case 6:
      return builder.emit(op::InstanceOf{slot_where(builder, &model::MethodArea::find_instance).value_or(other), type});
    case 7:
      return builder.emit(op::LoaderOf{other, dice.one_in(2) ? type : builder.any_slot()});
    default:
      return resolve(builder, other, type, any_name(dice));
  }
}

// The same name in two loaders, related or not.
void namesakes(TraceBuilder& builder) {
  if (!may_load(builder)) {
    return;
  }
  Dice& dice = builder.dice;
  const auto [loader, first, second, object] = builder.distinct_slots<4>();
  const op::ClassName name = any_name(dice);
  const op::ClassSeed seed = any_seed(dice);
  builder.emit(op::NewLoader{loader, builder.any_slot()});
  if (dice.one_in(2)) {
    define_damaged(builder, loader, name);
  }
  builder.emit(op::DefineClass{first, loader, name, seed});
  builder.emit(op::DefineClass{second, loader, name, dice.one_in(2) ? seed : any_seed(dice)});
  builder.emit(op::NewLoader{loader, dice.one_in(2) ? loader : object});
  builder.emit(op::DefineClass{second, loader, name, dice.one_in(2) ? seed : any_seed(dice)});
  const Kind kind = dice.primitive_kind();
  write_static(builder, first, kind);
  builder.emit(op::NewOfClass{object, first, {dice.below(4)}});
  for (const Slot type : {second, first}) {
    builder.emit(op::GetStatic{type, kind});
    builder.emit(op::LoadConstant{type, kind});
    builder.emit(op::InstanceOf{object, type});
  }
  builder.emit(op::LoaderOf{loader, object});
}

// A loader refuses every kind of damage, and takes the name afterwards.
void offer_every_damage(TraceBuilder& builder) {
  if (!may_load(builder)) {
    return;
  }
  const Slot loader = builder.any_slot();
  const op::ClassName name = any_name(builder.dice);
  builder.emit(op::NewLoader{loader, loader});
  for (int damage = 0; damage < op::DefineDamaged::damage_count; ++damage) {
    builder.emit(op::DefineDamaged{loader, name, {damage}, {builder.dice.size_up_to(4096)}});
  }
  builder.emit(op::DefineClass{builder.any_slot(), loader, name, any_seed(builder.dice)});
}

// A reference is used before and after the class that it names appears, in one ancestor and then in a nearer loader.
void resolve_over_time(TraceBuilder& builder) {
  if (!may_load(builder)) {
    return;
  }
  Dice& dice = builder.dice;
  const auto [upper, lower, user, found] = builder.distinct_slots<4>();
  const op::ClassName name = any_name(dice);
  builder.emit(op::NewLoader{upper, builder.any_slot()});
  builder.emit(op::NewLoader{lower, upper});
  if (dice.one_in(2)) {
    builder.emit(op::DefineClass{found, upper, name, any_seed(dice)});
    write_static(builder, found, Kind::long_int);
  }
  builder.emit(op::NewLoader{user, lower});
  builder.emit(op::DefineClass{user, user, {(name.value + 1) % op::class_name_count}, any_seed(dice)});
  for (const Slot loader : {upper, lower}) {
    if (!dice.one_in(4)) {
      resolve(builder, found, user, name);
    }
    builder.emit(op::DefineClass{found, loader, name, any_seed(dice)});
  }
  if (dice.one_in(8)) {
    collect_to_unload(builder);
  }
  resolve(builder, found, user, name);
  builder.emit(op::Resolve{found, user, name, {op::Resolve::static_method}});
}

// Only one thing holds a class through collections, and only its static variable holds an object.
void survive_collections(TraceBuilder& builder) {
  if (!may_load(builder)) {
    return;
  }
  Dice& dice = builder.dice;
  const auto [holder, type, kept] = builder.distinct_slots<3>();
  const op::Watch watch{dice.below(op::watch_count)};
  const op::ClassName name = any_name(dice);
  builder.emit(op::NewLoader{holder, builder.any_slot()});
  builder.emit(op::DefineClass{type, holder, name, any_seed(dice)});
  builder.emit(op::WatchClass{watch, type});
  if (dice.one_in(3)) {
    collect_to_unload(builder);
  }
  builder.emit(op::New{kept, builder.any_class()});
  builder.emit(op::PutStaticRef{type, kept});
  builder.emit(op::Drop{kept});

  enum Holder : std::uint8_t { instance, array, class_object, loader, child };
  const Holder how = dice.one_of({instance, array, class_object, loader, child});
  if (how <= array) {
    builder.emit(op::NewOfClass{holder, type, {how == array ? dice.between(1, 3) : 0}});
  } else if (how == class_object) {
    builder.emit(op::Move{holder, type});
  } else if (how == child) {
    builder.emit(op::NewLoader{holder, holder});
  }
  builder.emit(op::Drop{type});
  collect_to_unload(builder);
  builder.emit(op::IsLoaded{watch});

  if (how <= array) {
    builder.emit(op::ClassOf{type, holder});
  } else if (how == class_object) {
    builder.emit(op::Move{type, holder});
  } else {
    builder.emit(op::DefineClass{type, holder, {(name.value + 1) % op::class_name_count}, any_seed(dice)});
    builder.emit(op::Resolve{type, type, name, {op::Resolve::the_class}});
  }
  builder.emit(op::GetStaticRef{kept, type});
  builder.emit(op::Inspect{kept, {1}});
}

void share_between_threads(TraceBuilder& builder) {
  if (!may_load(builder)) {
    return;
  }
  Dice& dice = builder.dice;
  const Slot type = builder.any_slot();
  const Kind kind = dice.primitive_kind();
  builder.emit(op::NewLoader{type, type});
  builder.emit(op::DefineClass{type, type, any_name(dice), any_seed(dice)});
  write_static(builder, type, kind);
  builder.emit(op::OnThread{{0}}, [&] {
    builder.emit(op::GetStatic{type, kind});
    write_static(builder, type, kind);
  });
  builder.emit(op::GetStatic{type, kind});
}

}  // namespace

void step_with_classes(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t choice = dice.below(16);
  const std::optional<Slot> type = choice < 11 ? slot_where(builder, &model::MethodArea::find_class) : std::nullopt;
  if (type) {
    use_class(builder, *type);
  } else if (choice == 11) {
    if (const auto object = slot_where(builder, &model::MethodArea::find_instance)) {
      dice.one_in(2) ? builder.emit(op::ClassOf{builder.any_slot(), *object})
                     : builder.emit(op::LoaderOf{builder.any_slot(), *object});
    }
  } else if (choice > 12 && may_load(builder) && dice.one_in(4)) {
    const std::optional<Slot> known = slot_where(builder, &model::MethodArea::find_loader);
    const Slot loader = known && !dice.one_in(3) ? *known : builder.any_slot();
    if (!known || known->index != loader.index) {
      builder.emit(op::NewLoader{loader, known.value_or(loader)});
    }
    dice.one_in(6) ? define_damaged(builder, loader, any_name(dice))
                   : builder.emit(op::DefineClass{builder.any_slot(), loader, any_name(dice), any_seed(dice)});
  }
}

std::vector<Move> class_moves() {
  constexpr CapabilitySet needs{Capability::class_loading};
  return {
      {.name = "use classes",
       .emit = step_with_classes,
       .share = 1,
       .needs = needs,
       .serves = {"META-02", "META-03", "META-04", "META-06", "META-09", "CP-01", "CP-02", "CP-03", "STK-10"}},
      {.name = "namesakes",
       .emit = namesakes,
       .per_case = 0.2,
       .needs = needs,
       .serves = {"META-02", "META-03", "META-04", "META-09", "CP-01"}},
      {.name = "offer every damage",
       .emit = offer_every_damage,
       .per_case = 0.04,
       .needs = needs,
       .serves = {"META-09"}},
      {.name = "resolve over time",
       .emit = resolve_over_time,
       .per_case = 0.2,
       .needs = needs,
       .serves = {"CP-02", "CP-03", "STK-10"}},
      {.name = "survive collections",
       .emit = survive_collections,
       .per_case = 0.3,
       .needs = needs,
       .serves = {"META-06"}},
      {.name = "share statics between threads",
       .emit = share_between_threads,
       .per_case = 0.15,
       .needs = {Capability::class_loading, Capability::threads},
       .serves = {"META-01"}},
  };
}

}  // namespace jmemcheck::generators
