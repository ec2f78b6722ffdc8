// All that the model knows at one point of a trace.
#pragma once

#include "model/contract/area_store.hpp"
#include "model/contract/trace.hpp"
#include "model/oracle/state/footprint.hpp"
#include "model/oracle/state/object_graph.hpp"

namespace jmemcheck::model {

struct Ballast {
  std::int64_t links = 0;
  Word chunk_bytes = 0;
  std::int64_t stamp_sum = 0;
  Footprint footprint;
};

// What the model knows of one memory area beside the heap.
struct AreaState {
  virtual ~AreaState() = default;
  // The objects that the area keeps alive.
  virtual void add_roots(std::vector<ObjectId>& /*roots*/) const {}
  // Whether every one of them is strongly reachable in any VM, so that a weak reference to it must not be cleared.
  virtual bool has_certain_roots() const { return false; }
  // What the area takes on the heap beside the objects of the graph.
  virtual Footprint heap_footprint() const { return {}; }
};

struct State {
  // Reads the trace's settings and classes, not its operations. The trace must outlive the state.
  State(const Trace& trace, const TargetTraits& target);

  Cell cell(Word value, Origin origin) const { return {value, origin, collections}; }

  template <class Area>
  Area& area() {
    return areas.get<Area>(*this);
  }
  template <class Area>
  const Area& area() const {
    return areas.get<Area>(*this);
  }

  // A zeroed object, counted as allocated.
  ObjectId create(Type type, std::int64_t length = 0, Origin origin = Origin::initial) {
    const Footprint size = footprint(type, length);
    allocated += size;
    allocated_in_graph += size;
    return graph.create(type, length, cell(0, origin));
  }

  // `length` is ignored for a class.
  Footprint footprint(Type type, std::int64_t length = 0) const;

  // Walks the whole reachable graph.
  Footprint live_footprint() const;

  // The most garbage that the target may keep because of stale pointers. Zero if its collector is precise.
  std::int64_t retained_bytes() const;

  // Objects outside the graph were created, and a pointer to one of them keeps no more than `each`.
  void note_garbage(Footprint each) { largest_garbage_bytes = std::max(largest_garbage_bytes, each.most_bytes); }

  // The live size up to which a heap that reuses its garbage has no reason to refuse a request.
  std::int64_t assured_bytes() const;
  bool has_room_for(Footprint request) const {
    return (live_footprint() + request).most_bytes <= assured_bytes() - retained_bytes();
  }

  // The heap limit, rounded up as far as a VM may round it.
  std::int64_t heap_ceiling_bytes() const { return heap_ceiling_bytes_; }

  // The heap has refused a request. A VM may refuse a huge one without collecting, so only a modest one counts.
  void note_refusal(Footprint request) {
    heap_refusals += request.least_bytes <= settings.max_heap_bytes() / 2 ? 1 : 0;
  }

  // The requirement that a wrong value in the cell would break.
  Requirement blame(const Object& object, Kind kind, const Cell& held) const;

  const Settings settings;
  const std::vector<ScriptedClass>& scripted;
  const TargetTraits traits;
  ObjectGraph graph;
  Ballast ballast;
  // Mutable because an area that was never used is the same as a new one.
  mutable AreaStore<AreaState> areas;
  // Everything created so far, dead or alive.
  Footprint allocated;
  Footprint allocated_in_graph;
  std::int64_t largest_garbage_bytes = 0;
  // How many times the target has given evidence of a collection, and that count as of the last full one.
  std::uint32_t collections = 0;
  std::uint32_t collections_at_last_full = 0;
  std::int64_t heap_refusals = 0;

 private:
  std::int64_t heap_ceiling_bytes_;
};

}  // namespace jmemcheck::model
