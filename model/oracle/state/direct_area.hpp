// What the model knows of direct buffers, their contents and their limit.
#pragma once

#include <deque>

#include "model/oracle/state/foreign_objects.hpp"

namespace jmemcheck::model {

class DirectArea final : public AreaState {
 public:
  // The bytes that a buffer and its views share, sign-extended.
  struct Contents {
    Cells bytes;
    // Learnt on first sight, with the number of collections known by then.
    std::optional<Word> address;
    std::uint32_t collections = 0;
  };

  struct Buffer {
    bool holds(std::int64_t start, std::int64_t count) const { return start + count <= capacity; }

    Contents* contents;
    std::int64_t offset;
    std::int64_t capacity;
  };

  struct Chain {
    std::int64_t bytes = 0;
    std::int64_t stamp_sum = 0;
    Footprint on_heap;
  };

  explicit DirectArea(const State& state);

  Footprint heap_footprint() const override;

  // Null if the slot holds something else.
  const Buffer* find(Slot slot) const { return find(state_.graph.id_in(slot)); }
  const Buffer* find(ObjectId id) const { return buffers_.find(id); }
  ObjectId add_buffer(State& state, std::int64_t capacity);
  ObjectId add_view(State& state, const Buffer& whole, std::int64_t start, std::int64_t count);

  // What a buffer may take of the heap: its contents too, unless the target is known to keep them elsewhere.
  Footprint on_heap(std::int64_t capacity) const;

  // Whether the target claims HotSpot's limit, which counts capacities and nothing else.
  bool has_exact_limit() const;
  // The total capacity up to which a target has no reason to refuse, and that above which it is expected to. Only with
  // an exact limit is that required.
  std::int64_t assured_bytes() const;
  std::int64_t ceiling_bytes() const;

  // Total capacities, with the chain's. Both walk the graph.
  std::int64_t least_live_bytes() const { return bytes_behind(certainly_alive(state_)); }
  std::int64_t most_live_bytes() const { return bytes_behind(possibly_alive(state_)); }

  Chain chain;
  // Dead or alive. It saturates as a footprint does.
  std::int64_t allocated_bytes = 0;
  bool has_refused = false;

 private:
  std::optional<std::int64_t> set_limit() const;
  std::int64_t bytes_behind(const ObjectSet& objects) const;

  const State& state_;
  std::deque<Contents> contents_;
  ForeignObjects<Buffer> buffers_;
};

}  // namespace jmemcheck::model
