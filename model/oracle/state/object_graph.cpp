#include "model/oracle/state/object_graph.hpp"

namespace jmemcheck::model {

ObjectGraph::ObjectGraph(std::span<const ClassShape> shapes) : classes_(shapes) {
  objects_.reserve(usual_objects);
  create(object_array, 0, {});
}

ObjectId ObjectGraph::create(Type type, std::int64_t length, Cell initial) {
  if (objects_.size() == max_objects) {
    throw TooManyObjects{};
  }
  const std::int64_t cells = type.is_array() || type == foreign_type ? length : std::ssize(classes_.fields(type));
  objects_.emplace_back(type, cells, initial, &cell_memory_);
  return static_cast<ObjectId>(objects_.size() - 1);
}

void ObjectGraph::for_each_reachable(std::span<const ObjectId> roots,
                                     const std::function<void(const Object&)>& visit) const {
  std::vector<bool> seen(objects_.size());
  std::vector<ObjectId> pending;
  const auto reach = [&](ObjectId id) {
    if (id != ObjectId::null && !seen[to_word(id)]) {
      seen[to_word(id)] = true;
      pending.push_back(id);
    }
  };
  std::ranges::for_each(slots_, reach);
  std::ranges::for_each(roots, reach);
  while (!pending.empty()) {
    const Object& object = (*this)[pending.back()];
    pending.pop_back();
    visit(object);
    for_each_target(object, reach);
  }
}

}  // namespace jmemcheck::model
