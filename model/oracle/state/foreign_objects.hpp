// What an area knows of its own objects of the foreign type, and which of them are alive.
#pragma once

#include <map>

#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {

// Indexed by ObjectId.
using ObjectSet = std::vector<bool>;

// What no VM may reclaim. Walks the whole reachable graph.
ObjectSet certainly_alive(const State& state);

// What a VM may keep through a full collection: also whatever a reference, a finaliser or an object of another area
// has held. Walks that graph.
ObjectSet possibly_alive(const State& state);

template <class Facts>
class ForeignObjects {
 public:
  // The object takes at most so much heap.
  ObjectId create(State& state, Facts facts, std::int64_t most_bytes) {
    const ObjectId id = state.create(foreign_type);
    state.allocated += {0, most_bytes};
    created_bytes_ += most_bytes;
    entries_.emplace(id, Entry{std::move(facts), most_bytes});
    return id;
  }

  // Null for any other object.
  const Facts* find(ObjectId id) const {
    const auto found = entries_.find(id);
    return found == entries_.end() ? nullptr : &found->second.facts;
  }

  template <class Visit>
  void for_each_in(const ObjectSet& objects, Visit visit) const {
    for (const auto& [id, entry] : entries_) {
      if (objects[to_word(id)]) {
        visit(entry.facts, entry.most_bytes);
      }
    }
  }

  Footprint heap_footprint(const State& state) const {
    // While they are few, counting the dead ones too costs less than finding them.
    if (created_bytes_ <= state.settings.max_heap_bytes() / 32) {
      return {0, created_bytes_};
    }
    Footprint live;
    for_each_in(possibly_alive(state), [&](const Facts& /*facts*/, std::int64_t bytes) { live += {0, bytes}; });
    return live;
  }

 private:
  struct Entry {
    Facts facts;
    std::int64_t most_bytes;
  };

  std::map<ObjectId, Entry> entries_;
  std::int64_t created_bytes_ = 0;
};

}  // namespace jmemcheck::model
