// What the model knows of strings, and of the pool of interned ones.
#pragma once

#include <string>
#include <unordered_map>

#include "model/contract/operations/strings.hpp"
#include "model/oracle/state/foreign_objects.hpp"

namespace jmemcheck::model {

class StringArea final : public AreaState {
 public:
  struct String {
    std::u16string text;
    // Too random for the VM or an earlier case to have interned an equal one.
    bool is_distinctive = false;
    bool is_concatenation = false;
  };

  // The string that last stood for a text. It may have been collected since, unless it is alive.
  struct Pooled {
    ObjectId id = ObjectId::null;  // null if the trace never saw it
    bool is_literal = false;
  };

  struct Chain {
    std::int64_t strings = 0;
    std::int64_t longest = 0;
    Footprint footprint;
  };

  // A class with its loader.
  static constexpr Footprint holder_footprint{0, 1024};

  explicit StringArea(const State& state) : state_(state) {}

  void add_roots(std::vector<ObjectId>& roots) const override {
    roots.insert(roots.end(), literals.begin(), literals.end());
  }
  // JVMS 5.4.3: a resolved constant gives the same entity every time.
  bool has_certain_roots() const override { return true; }
  Footprint heap_footprint() const override {
    const auto holders = std::ranges::count_if(literals, [](ObjectId id) { return id != ObjectId::null; });
    return chain.footprint + never_collected_ + holder_footprint * holders + strings_.heap_footprint(state_);
  }

  // Null if the object is something else.
  const String* find(ObjectId id) const { return strings_.find(id); }
  const String* find(Slot slot) const { return find(state_.graph.id_in(slot)); }
  ObjectId add(State& state, String string) {
    const std::int64_t most_bytes = footprint(std::ssize(string.text)).most_bytes;
    return strings_.create(state, std::move(string), most_bytes);
  }

  // With its array, and a link of the chain. A character takes at least a byte.
  Footprint footprint(std::int64_t length) const {
    return {length, 128 + state_.footprint(Type::array_of(Kind::character), length).most_bytes};
  }

  // Only HotSpot's conventions promise that the pool lets go of a string.
  bool has_weak_pool() const { return state_.traits.capabilities.has(Capability::hotspot_conventions); }
  void note_interned(Footprint strings) { never_collected_ += {0, has_weak_pool() ? 0 : strings.most_bytes}; }

  // Whether no VM may keep the object. Nothing leads to a dead one again, so one walk of the graph tells of many.
  bool is_known_dead(ObjectId id) const { return to_word(id) < surveyed_.size() && !surveyed_[to_word(id)]; }
  bool is_dead(ObjectId id) {
    if (!is_known_dead(id)) {
      surveyed_ = possibly_alive(state_);
    }
    return is_known_dead(id);
  }

  Word epoch = 0;
  std::unordered_map<std::u16string, Pooled> pool;
  std::array<ObjectId, op::literal_holder_count> literals{};
  Chain chain;
  // The least size of all that floods have interned.
  std::int64_t flooded_bytes = 0;

 private:
  const State& state_;
  ForeignObjects<String> strings_;
  Footprint never_collected_;
  ObjectSet surveyed_;
};

}  // namespace jmemcheck::model
