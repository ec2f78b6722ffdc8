#include "model/oracle/state/reference_state.hpp"

namespace jmemcheck::model {

void ReferenceState::add_reference(ObjectId self, ObjectId referent, Strength strength, std::int64_t queue) {
  const Moment now = reachability.advance();
  reference_indices_.emplace(self, references.size());
  references.push_back({self, referent, strength, queue, now, now, state_.collections,
                        referent == ObjectId::null ? Reference::Cleared::by_program : Reference::Cleared::no});
  reachability.watch(self);
  reachability.watch(referent);
}

void ReferenceState::add_finalisable(ObjectId self, ObjectId payload, bool resurrects, bool throws) {
  finalisable_indices_.emplace(self, finalisables.size());
  finalisables.push_back({self, payload, reachability.advance(), resurrects, throws});
  reachability.add_finalisable(self, payload);
}

const Reference* ReferenceState::find_reference(ObjectId id) const {
  const auto found = reference_indices_.find(id);
  return found == reference_indices_.end() ? nullptr : &references[found->second];
}

const Finalisable* ReferenceState::find_finalisable(ObjectId id) const {
  const auto found = finalisable_indices_.find(id);
  return found == finalisable_indices_.end() ? nullptr : &finalisables[found->second];
}

bool ReferenceState::can_follow(ObjectId id) const {
  return state_.graph[id].type != foreign_type || reference_indices_.contains(id) || finalisable_indices_.contains(id);
}

void ReferenceState::add_roots(std::vector<ObjectId>& roots) const {
  roots.insert(roots.end(), resurrected.begin(), resurrected.end());
}

// Past a finalisable object a VM may treat every reference as strong. Before Java 9 so does a phantom reference, and
// one that was enqueued by hand, until it is cleared.
Footprint ReferenceState::heap_footprint() const {
  Footprint extra = cache_entry_footprint * cache.entries;
  if (references.empty() && finalisables.empty()) {
    return extra;
  }
  const ObjectGraph& graph = state_.graph;
  std::vector<bool> seen(graph.size());
  seen[to_word(ObjectId::null)] = true;

  // First what State counts itself. Then what is retained, from the edge of that and from this area's own lists.
  std::vector<ObjectId> pending(graph.slots().begin(), graph.slots().end());
  std::vector<ObjectId> retained;
  retained.reserve(finalisables.size() + references.size());
  for (const auto& area : state_.areas.all()) {
    area->add_roots(pending);
  }
  for (const Finalisable& each : finalisables) {
    retained.push_back(each.stage == Finalisable::Stage::over ? ObjectId::null : each.self);
  }
  for (const Reference& each : references) {
    retained.push_back(each.queue == 0 || each.delivery == Reference::Delivery::polled ? ObjectId::null : each.self);
  }

  for (const bool is_counted : {true, false}) {
    while (!pending.empty()) {
      const ObjectId id = pending.back();
      pending.pop_back();
      if (seen[to_word(id)]) {
        continue;
      }
      seen[to_word(id)] = true;
      const Object& object = graph[id];
      extra.most_bytes += is_counted ? 0 : state_.footprint(object.type, object.array_length()).most_bytes;
      graph.for_each_target(object, [&](ObjectId target) { pending.push_back(target); });
      if (object.type != foreign_type) {
        continue;
      }
      std::vector<ObjectId>& beyond = is_counted ? retained : pending;
      if (const Finalisable* finalisable = find_finalisable(id)) {
        extra += object_footprint;
        beyond.push_back(finalisable->payload);
      } else if (const Reference* reference = find_reference(id)) {
        extra += object_footprint;
        const bool holds_fast = reference->cleared == Reference::Cleared::perhaps ||
                                (reference->strength == Strength::phantom && !clears_on_enqueue());
        if (reference->cleared <= Reference::Cleared::perhaps && (holds_fast || !is_counted)) {
          beyond.push_back(reference->referent);
        }
      }
    }
    pending.swap(retained);
  }
  return extra;
}

}  // namespace jmemcheck::model
