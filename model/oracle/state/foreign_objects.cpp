#include "model/oracle/state/foreign_objects.hpp"

#include "model/oracle/state/reference_state.hpp"

namespace jmemcheck::model {
namespace {

ObjectSet reached_from(const State& state, std::span<const ObjectId> roots) {
  ObjectSet reached(state.graph.size());
  const Object* const first = &state.graph[ObjectId::null];
  state.graph.for_each_reachable(roots, [&](const Object& object) { reached[&object - first] = true; });
  return reached;
}

}  // namespace

ObjectSet certainly_alive(const State& state) {
  std::vector<ObjectId> roots;
  for (const auto& area : state.areas.all()) {
    if (area->has_certain_roots()) {
      area->add_roots(roots);
    }
  }
  return reached_from(state, roots);
}

ObjectSet possibly_alive(const State& state) {
  std::vector<ObjectId> roots;
  for (const auto& area : state.areas.all()) {
    area->add_roots(roots);
    // Asking for the area by its type could add one, in the middle of a caller's loop over them.
    if (const auto* references = dynamic_cast<const ReferenceState*>(area.get())) {
      std::ranges::transform(references->references, std::back_inserter(roots), &Reference::referent);
      std::ranges::transform(references->finalisables, std::back_inserter(roots), &Finalisable::payload);
    }
  }
  // Such as a class, whose statics last until the VM chooses to unload it.
  for (std::size_t index = 1; index < state.graph.size(); ++index) {
    if (const Object& object = state.graph[static_cast<ObjectId>(index)]; object.type == foreign_type) {
      state.graph.for_each_target(object, [&](ObjectId held) { roots.push_back(held); });
    }
  }
  return reached_from(state, roots);
}

}  // namespace jmemcheck::model
