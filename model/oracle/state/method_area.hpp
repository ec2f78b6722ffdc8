// What the model knows of loaders, their classes, and the room that metadata takes.
//
// Each is an object of the graph, whose hidden cells make it reachable exactly when JLS 12.7 forbids unloading:
//
//   instance or array --> class <--> loader --> parent
//                           '--> what its static variable holds
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "model/contract/operations/classes.hpp"
#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {

// Bounds on the room that classes take outside the heap, and on it.
struct Metadata {
  friend Metadata operator+(const Metadata& a, const Metadata& b) {
    return {a.total + b.total, a.class_space + b.class_space, a.heap + b.heap};
  }
  friend Metadata operator*(const Metadata& each, std::int64_t count) {
    return {each.total * count, each.class_space * count, each.heap * count};
  }
  Metadata& operator+=(const Metadata& more) { return *this = *this + more; }

  Footprint total;
  Footprint class_space;  // a part of the total
  Footprint heap;
};

struct Loader {
  ObjectId parent = ObjectId::null;
  // The ancestor without a parent, or the loader itself. Only that one's `is_spoilt` counts.
  ObjectId root = ObjectId::null;
  bool is_spoilt = false;
  // By name: the class that it defined; the class that the name is known to stand for in it; and whether it is known
  // to stand for any.
  std::array<ObjectId, op::class_name_count> defined{};
  std::array<ObjectId, op::class_name_count> known{};
  std::array<bool, op::class_name_count> has_recorded{};
  // A loader may keep the room of the definitions that it refused, for its own later use. That room need only fit
  // another of the same kind, so what counts is the number, and the operation if all came from one.
  std::int64_t refusals = 0;
  const Operation* only_refused = nullptr;
};

struct LoadedClass {
  // A VM may resolve a reference at any time between the class's definition and the first use (JVMS 5.4).
  enum class Link : std::uint8_t { may_have_failed, cannot_fail, resolved, failed };

  struct Static {
    Word value = 0;  // of a primitive
    std::uint32_t collections = 0;
    // What State::area<ThreadArea>() said of the thread that wrote it.
    std::optional<std::uint64_t> writer;
  };

  ObjectId loader = ObjectId::null;
  std::int64_t name = 0;
  std::int64_t seed = 0;
  std::array<Static, kind_count> statics{};
  std::array<Link, op::class_name_count> links{};
};

// An instance of a loaded class, or an array of them.
struct ClassInstance {
  ObjectId type = ObjectId::null;
  bool is_array = false;
};

class MethodArea final : public AreaState {
 public:
  struct Watched {
    ObjectId type = ObjectId::null;
    std::uint32_t collections = 0;
  };

  explicit MethodArea(const State& state) : state_(state) {}

  Footprint heap_footprint() const override;

  // Null if the slot holds something else, or something of a spoilt loader.
  const Loader* find_loader(Slot slot) const;
  const LoadedClass* find_class(Slot slot) const;
  const ClassInstance* find_instance(Slot slot) const;

  Loader& loader(ObjectId id) { return loaders_.at(id); }
  LoadedClass& loaded_class(ObjectId id) { return classes_.at(id); }
  ObjectId static_reference(ObjectId type) const;
  static void set_static_reference(State& state, ObjectId type, ObjectId value);

  ObjectId add_loader(State& state, ObjectId parent);
  ObjectId add_class(State& state, ObjectId loader, std::int64_t name, std::int64_t seed);
  ObjectId add_instance(State& state, ClassInstance instance);
  void spoil(ObjectId loader) { loaders_.at(loaders_.at(loader).root).is_spoilt = true; }

  // The class of that name that the loader so many parents up has defined, or null.
  ObjectId defined_above(ObjectId loader, std::int64_t name, Word parents) const;
  // How many parents up the nearest loader lies that has defined the name.
  std::optional<Word> distance_to(ObjectId loader, std::int64_t name) const;
  // Whether another class of the case has the same name.
  bool has_namesake(const LoadedClass& type) const { return definitions_[type.name] > 1; }
  // Whether a slot leads to the object.
  bool is_held(ObjectId id) const;

  Metadata of_loader() const;
  Metadata of_class(std::int64_t constants = 0, std::int64_t inherited_methods = 0) const;
  // One of classes.hpp.
  Metadata of_loaded_class(std::int64_t constants = 0) const;

  // A limit of the trace that the target takes.
  std::optional<std::int64_t> limit(Setting setting) const;
  // That on all metadata, in whichever form the target has it.
  std::optional<std::int64_t> total_limit() const;
  // What the slots lead to, and the ballast. Walks the whole reachable graph.
  Metadata live() const;
  // All that operations on slots have made, dead or alive.
  const Metadata& created() const { return created_; }
  // Whether a target that reuses dead metadata has no reason to refuse so much.
  bool fits(const Metadata& needed) const;
  // What it takes of the heap: all of it, in a target that is not known to keep metadata elsewhere.
  Footprint on_heap(const Metadata& metadata) const;

  Metadata ballast;
  // Set while the ballast may leave too little for the VM's own needs, so that any operation may run out of memory.
  bool is_crowded = false;
  // By the operands that shape the classes: the most that `fill_metadata` has fitted when there was no ballast.
  std::map<std::array<std::int64_t, 3>, std::int64_t> capacities;
  std::array<Watched, op::watch_count> watches{};

 private:
  bool is_usable(ObjectId loader) const { return !loaders_.at(loaders_.at(loader).root).is_spoilt; }

  const State& state_;
  std::unordered_map<ObjectId, Loader> loaders_;
  std::unordered_map<ObjectId, LoadedClass> classes_;
  std::unordered_map<ObjectId, ClassInstance> instances_;
  std::array<std::int64_t, op::class_name_count> definitions_{};
  Metadata created_;
};

}  // namespace jmemcheck::model
