// What the model knows of references, queues, finalisable objects and the soft cache.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "model/oracle/state/reachability.hpp"

namespace jmemcheck::model {

struct Reference {
  enum class Cleared : std::uint8_t {
    no,       // as far as is known
    perhaps,  // enqueue() was called, which clears only from Java 9 on
    by_program,
    by_collector,
  };
  enum class Delivery : std::uint8_t {
    not_yet,
    by_collector,  // on its way, since enqueue() came too late
    in_queue,
    polled,
  };

  // Whether the collector is known to owe it to its queue, or enqueue() may still put it there.
  bool is_awaited() const { return queue != 0 && delivery == Delivery::not_yet; }

  ObjectId self;
  ObjectId referent;
  Strength strength;
  std::int64_t queue;
  Moment made_at;
  // When it last showed its referent, and how many collections were known by then.
  Moment intact_at;
  std::uint32_t collections;
  Cleared cleared = Cleared::no;
  Delivery delivery = Delivery::not_yet;
  // The collector may have got to it before the program cleared it.
  bool may_arrive = false;
};

struct Finalisable {
  enum class Stage : std::uint8_t { waiting, running, over };

  ObjectId self;
  ObjectId payload;
  Moment made_at;
  bool resurrects;
  bool throws;
  Stage stage = Stage::waiting;
};

struct SoftCache {
  std::int64_t entries = 0;
  // The entries that were there at the last OutOfMemoryError, and how many refusals that takes into account.
  std::int64_t doomed = 0;
  std::int64_t refusals = 0;
};

class ReferenceState final : public AreaState {
 public:
  // A reference or a finalisable object, with all that a VM and a target keep on the heap for it.
  static constexpr Footprint object_footprint{0, 384};
  static constexpr Footprint cache_entry_footprint{0, 96};

  explicit ReferenceState(const State& state) : reachability(state), state_(state) {}

  void add_reference(ObjectId self, ObjectId referent, Strength strength, std::int64_t queue);
  void add_finalisable(ObjectId self, ObjectId payload, bool resurrects, bool throws);

  // Null if the object is no such thing.
  const Reference* find_reference(ObjectId id) const;
  const Finalisable* find_finalisable(ObjectId id) const;
  Reference& reference(ObjectId id) { return references[reference_indices_.at(id)]; }

  bool clears_on_enqueue() const { return state_.traits.capabilities.has(Capability::clearing_enqueue); }
  // Objects of other areas, such as strings, may come back in ways of which this one knows nothing.
  bool can_follow(ObjectId id) const;

  void add_roots(std::vector<ObjectId>& roots) const override;
  bool has_certain_roots() const override { return true; }
  // What may outlast an OutOfMemoryError without being strongly reachable. Softly held objects may not.
  Footprint heap_footprint() const override;

  Reachability reachability;
  // In the order of their serial numbers.
  std::vector<Reference> references;
  std::vector<Finalisable> finalisables;
  std::vector<ObjectId> resurrected;
  // Those in the stage `running`.
  std::vector<std::size_t> running;
  bool a_finaliser_threw = false;
  // For each queue: the references that are in it for sure, and those cleared so that they must never be.
  std::array<std::int64_t, queue_count + 1> in_queue{};
  std::array<std::int64_t, queue_count + 1> silenced{};
  SoftCache cache;

 private:
  const State& state_;
  std::unordered_map<ObjectId, std::size_t> reference_indices_;
  std::unordered_map<ObjectId, std::size_t> finalisable_indices_;
};

}  // namespace jmemcheck::model
