#include "model/oracle/state/method_area.hpp"

namespace jmemcheck::model {
namespace {

// The hidden cells of a loader are its parent and then its classes; of a class, its loader and then this one.
constexpr std::int64_t first_class_cell = 1;
constexpr std::int64_t static_cell = 1;

// Where the trace sets none: HotSpot's least default for a permanent generation, and its class space.
constexpr std::int64_t default_permanent_bytes = 64 * mib;
constexpr std::int64_t default_class_space_bytes = gib;

template <class Map>
const typename Map::mapped_type* find_in(const Map& map, ObjectId id) {
  const auto found = map.find(id);
  return found == map.end() ? nullptr : &found->second;
}

void set_hidden(State& state, ObjectId holder, std::int64_t cell, ObjectId value) {
  state.graph[holder].cells.fill(cell, 1, state.cell(to_word(value), Origin::stored));
}

ObjectId create(State& state, ObjectId first_hidden, std::int64_t further_cells) {
  const ObjectId id = state.create(foreign_type, 1 + further_cells);
  set_hidden(state, id, 0, first_hidden);
  return id;
}

}  // namespace

Footprint MethodArea::heap_footprint() const {
  const bool may_be_full = is_crowded || created_.total.most_bytes > 2 * total_limit().value_or(gib);
  return on_heap(created_ + ballast) + Footprint{0, may_be_full ? Footprint::ceiling_bytes : 0};
}

const Loader* MethodArea::find_loader(Slot slot) const {
  const ObjectId id = state_.graph.id_in(slot);
  const Loader* found = find_in(loaders_, id);
  return found != nullptr && is_usable(id) ? found : nullptr;
}

const LoadedClass* MethodArea::find_class(Slot slot) const {
  const LoadedClass* found = find_in(classes_, state_.graph.id_in(slot));
  return found != nullptr && is_usable(found->loader) ? found : nullptr;
}

const ClassInstance* MethodArea::find_instance(Slot slot) const {
  const ClassInstance* found = find_in(instances_, state_.graph.id_in(slot));
  return found != nullptr && is_usable(classes_.at(found->type).loader) ? found : nullptr;
}

ObjectId MethodArea::static_reference(ObjectId type) const {
  return object_in(state_.graph[type].cells.at(static_cell));
}

void MethodArea::set_static_reference(State& state, ObjectId type, ObjectId value) {
  set_hidden(state, type, static_cell, value);
}

ObjectId MethodArea::add_loader(State& state, ObjectId parent) {
  const ObjectId id = create(state, parent, op::class_name_count);
  loaders_.emplace(id, Loader{parent, parent == ObjectId::null ? id : loaders_.at(parent).root});
  created_ += of_loader();
  return id;
}

ObjectId MethodArea::add_class(State& state, ObjectId loader_id, std::int64_t name, std::int64_t seed) {
  const ObjectId id = create(state, loader_id, 1);
  set_hidden(state, loader_id, first_class_cell + name, id);
  Loader& owner = loader(loader_id);
  owner.defined[name] = owner.known[name] = id;
  owner.has_recorded[name] = true;
  LoadedClass type{loader_id, name, seed};
  for (LoadedClass::Static& variable : type.statics) {
    variable.collections = state_.collections;
  }
  for (int other = 0; other < op::class_name_count; ++other) {
    type.links[other] =
        distance_to(loader_id, other) ? LoadedClass::Link::cannot_fail : LoadedClass::Link::may_have_failed;
  }
  classes_.emplace(id, type);
  ++definitions_[name];
  created_ += of_loaded_class();
  return id;
}

ObjectId MethodArea::add_instance(State& state, ClassInstance instance) {
  const ObjectId id = create(state, instance.type, 0);
  instances_.emplace(id, instance);
  return id;
}

ObjectId MethodArea::defined_above(ObjectId loader, std::int64_t name, Word parents) const {
  for (; loader != ObjectId::null && parents > 0; --parents) {
    loader = loaders_.at(loader).parent;
  }
  return loader == ObjectId::null ? ObjectId::null : loaders_.at(loader).defined[name];
}

std::optional<Word> MethodArea::distance_to(ObjectId loader, std::int64_t name) const {
  for (Word parents = 0; loader != ObjectId::null; loader = loaders_.at(loader).parent, ++parents) {
    if (loaders_.at(loader).defined[name] != ObjectId::null) {
      return parents;
    }
  }
  return std::nullopt;
}

bool MethodArea::is_held(ObjectId id) const {
  if (state_.graph[id].holders != 0) {
    return true;
  }
  bool found = false;
  state_.graph.for_each_reachable({}, [&](const Object& object) { found |= &object == &state_.graph[id]; });
  return found;
}

// HotSpot 8 gives a loader that has outgrown its first chunks 64 KiB at a time, and 32 KiB of the class space.
Metadata MethodArea::of_loader() const { return {{0, 112 * kib}, {0, 40 * kib}, {0, state_.traits.class_heap_bytes}}; }

Metadata MethodArea::of_class(std::int64_t constants, std::int64_t inherited_methods) const {
  const Footprint class_space{0, kib + 16 * inherited_methods};
  return {
      class_space + Footprint{8 * constants, kib + 64 * constants}, class_space, {0, state_.traits.class_heap_bytes}};
}

Metadata MethodArea::of_loaded_class(std::int64_t constants) const {
  return of_class(constants) + Metadata{{0, 16 * kib}, {0, 3 * kib}, {}};
}

std::optional<std::int64_t> MethodArea::limit(Setting setting) const {
  const bool is_taken = state_.traits.capabilities.has(setting_table()[static_cast<std::size_t>(setting)].needs);
  return is_taken ? state_.settings.get(setting) : std::nullopt;
}

std::optional<std::int64_t> MethodArea::total_limit() const {
  const std::optional<std::int64_t> metaspace = limit(Setting::max_metaspace);
  return metaspace ? metaspace : limit(Setting::max_permanent);
}

Metadata MethodArea::live() const {
  Metadata sum = ballast;
  if (loaders_.empty()) {
    return sum;
  }
  std::vector<ObjectId> roots;
  for (const auto& area : state_.areas.all()) {
    area->add_roots(roots);
  }
  state_.graph.for_each_reachable(roots, [&](const Object& object) {
    if (object.type == foreign_type) {
      const ObjectId id = state_.graph.id_of(object);
      if (const Loader* const found = find_in(loaders_, id)) {
        sum += of_loader() + of_loaded_class() * found->refusals;
      } else if (classes_.contains(id)) {
        sum += of_loaded_class();
      }
    }
  });
  return sum;
}

// Half of what the target leaves, because chunks of metadata are not compacted.
bool MethodArea::fits(const Metadata& needed) const {
  const bool is_permanent = state_.traits.capabilities.has(Capability::permanent_generation);
  const std::int64_t total_bytes =
      total_limit().value_or(is_permanent ? default_permanent_bytes : Footprint::ceiling_bytes);
  return needed.total.most_bytes <= (total_bytes - state_.traits.own_metadata_bytes) / 2 &&
         needed.class_space.most_bytes <= limit(Setting::class_space).value_or(default_class_space_bytes) / 4;
}

Footprint MethodArea::on_heap(const Metadata& metadata) const {
  const bool is_elsewhere = state_.traits.capabilities.has(Capability::metadata_limit);
  return metadata.heap + Footprint{0, is_elsewhere ? 0 : metadata.total.most_bytes};
}

}  // namespace jmemcheck::model
