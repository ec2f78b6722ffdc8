#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {
namespace {

constexpr std::int64_t most_header_bytes = 32;
constexpr std::int64_t most_cell_bytes = 8;
// Collectors pack objects up to this size without notable waste.
constexpr std::int64_t small_object_bytes = 16 * kib;

std::int64_t round_up(std::int64_t bytes, std::int64_t unit) { return (bytes + unit - 1) / unit * unit; }

// A big object may waste as much again, and one of more than an eighth of a granule may get whole granules to
// itself: ZGC spends 2 MiB on an array of 270 KB.
std::int64_t with_waste(std::int64_t bytes, std::int64_t granule_bytes) {
  if (bytes <= small_object_bytes) {
    return bytes;
  }
  return bytes + (bytes <= granule_bytes / 8 ? bytes : round_up(bytes, granule_bytes));
}

}  // namespace

State::State(const Trace& trace, const TargetTraits& target)
    : settings(trace.settings),
      scripted(trace.scripted),
      traits(target),
      graph(trace.classes),
      heap_ceiling_bytes_(round_up(settings.max_heap_bytes(), 4 * traits.heap_granule_bytes)) {}

Footprint State::footprint(Type type, std::int64_t length) const {
  std::int64_t least_bytes = 0;
  std::int64_t most_bytes = most_header_bytes;
  if (type.is_array()) {
    const Kind kind = type.element_kind();
    least_bytes = length * least_bits(kind) / 8;
    most_bytes += length * (kind == Kind::reference ? most_cell_bytes : (least_bits(kind) + 7) / 8);
  } else {
    least_bytes = graph.classes().least_field_bits(type) / 8;
    most_bytes += std::ssize(graph.classes().fields(type)) * most_cell_bytes;
  }
  return {least_bytes, with_waste(most_bytes, traits.heap_granule_bytes)};
}

Footprint State::live_footprint() const {
  Footprint live = ballast.footprint;
  std::vector<ObjectId> roots;
  for (const auto& each : areas.all()) {
    each->add_roots(roots);
    live += each->heap_footprint();
  }
  graph.for_each_reachable(roots, [&](const Object& object) { live += footprint(object.type, object.array_length()); });
  return live;
}

// One pointer may lead to any part of the dead graph, so all of that is allowed for. The garbage that loops make in
// bulk is not linked together, so each pointer keeps one piece, and a collector that never reuses it still fails.
std::int64_t State::retained_bytes() const {
  if (traits.stale_pointers == 0) {
    return 0;
  }
  Footprint held;
  graph.for_each_reachable({}, [&](const Object& object) { held += footprint(object.type, object.array_length()); });
  const Footprint dead_graph{0, allocated_in_graph.most_bytes - held.most_bytes};
  return (dead_graph + Footprint{0, largest_garbage_bytes} * traits.stale_pointers).most_bytes;
}

// A third leaves room for a collector that copies between two halves. Production collectors hold 70% and more.
std::int64_t State::assured_bytes() const { return settings.max_heap_bytes() / 3 - traits.own_heap_bytes; }

Requirement State::blame(const Object& object, Kind kind, const Cell& held) const {
  if (object.doubt) {
    return *object.doubt;
  }
  if (held.collections < collections) {
    // A partial collection learns of a reference only through the way it was stored; a full one traces everything.
    const bool depends_on_store =
        kind == Kind::reference && object_in(held) != ObjectId::null && held.collections >= collections_at_last_full;
    if (!depends_on_store) {
      return "HEAP-02";
    }
    return held.origin == Origin::cloned ? Requirement("OBJ-09") : Requirement("HEAP-04");
  }
  switch (held.origin) {
    case Origin::cloned:
      return "OBJ-09";
    case Origin::dimension:
      return "ARR-02";
    case Origin::stored:
      return object.type.is_array() ? Requirement("HEAP-05") : Requirement("OBJ-02");
    case Origin::initial:
      break;
  }
  // Once a field was written, a default that changed points at storage shared between the two.
  const bool has_written_field = !object.type.is_array() && object.cells.has_several_runs();
  return has_written_field ? Requirement("OBJ-02") : Requirement("OBJ-01");
}

}  // namespace jmemcheck::model
