// Random mutations of a graph of objects, under random configurations, compared with a copy in plain containers.
#pragma once

#include <deque>
#include <map>
#include <random>

#include "test_vm.hpp"

namespace jmem {

class MirroredGraph {
 public:
  MirroredGraph(const Config& config, unsigned seed) : vm_(config), random_(seed) {}

  void step() {
    const std::size_t a = below(kRoots);
    const std::size_t b = below(kRoots);
    const std::size_t choice = below(1000);
    if (choice < 350) {
      create(a);
    } else if (choice < 992 && mirror_roots_[a] != nullptr) {
      choice < 700 ? store(a, b) : choice < 850 ? load(a, b) : choice < 920 ? copy(a, b) : duplicate(a, b);
    } else if (choice >= 992) {
      vm_.thread.collect(choice < 998 ? CollectionKind::kYoung : CollectionKind::kFull);
    }
  }

  void compare() {
    std::map<const Mirror*, Ref> seen;
    std::vector<std::pair<const Mirror*, Ref>> pending;
    pending.reserve(kRoots);
    for (std::size_t i = 0; i < kRoots; ++i) pending.emplace_back(mirror_roots_[i], roots_[i]);
    while (!pending.empty()) {
      const auto [mirror, object] = pending.back();
      pending.pop_back();
      ASSERT_EQ(mirror == nullptr, object == kNull);
      const auto [entry, is_new] = seen.emplace(mirror, object);
      ASSERT_EQ(entry->second, object);
      if (!is_new || mirror == nullptr) continue;
      ASSERT_EQ(&vm_.thread.class_of(object), mirror->type);
      ASSERT_EQ(vm_.thread.identity_hash(object), mirror->hash);
      for (std::size_t i = 0; i < mirror->slots.size(); ++i) pending.emplace_back(mirror->slots[i], get(object, i));
    }
  }

 private:
  static constexpr std::size_t kRoots = 24;

  struct Mirror {
    const Class* type;
    std::vector<Mirror*> slots;
    std::int32_t hash = 0;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }

  Ref get(Ref object, std::size_t slot) const {
    const Class& type = vm_.thread.class_of(object);
    return type.is_array() ? vm_.thread.get_element<Ref>(object, slot) : vm_.thread.get<Ref>(object, type.field(slot));
  }

  void adopt(std::size_t root, Result<Ref> made, Mirror mirror) {
    if (!made.ok()) {
      ASSERT_EQ(made.error(), Error::kHeapSpace);
      ASSERT_GT(vm_.runtime->heap_usage().used_bytes() + 40 * kKiB, vm_.runtime->config().max_heap_bytes);
      return;
    }
    mirror.hash = vm_.thread.identity_hash(made.value());
    roots_[root] = made.value();
    mirror_roots_[root] = &mirrors_.emplace_back(std::move(mirror));
  }

  void create(std::size_t root) {
    const std::size_t length = below(std::size_t{1} << below(8));
    switch (below(4)) {
      case 0:
        return adopt(root, vm_.thread.new_instance(vm_.node), {&vm_.node, {nullptr, nullptr}});
      case 1:
        return adopt(root, vm_.thread.new_instance(wide_), {&wide_, std::vector<Mirror*>(wide_.field_count())});
      case 2:
        return adopt(root, vm_.thread.new_array(vm_.objects, length), {&vm_.objects, std::vector<Mirror*>(length)});
      default:
        const Result<Ref> bytes = vm_.thread.new_array(vm_.bytes, length * length);
        if (bytes.ok()) {
          const auto contents = vm_.thread.elements<std::int8_t>(bytes.value());
          ASSERT_EQ(std::ranges::count(contents, 0), std::ssize(contents));
          std::ranges::fill(contents, -1);
        }
        adopt(root, bytes, {&vm_.bytes});
    }
  }

  void store(std::size_t holder, std::size_t value) {
    Mirror& mirror = *mirror_roots_[holder];
    if (mirror.slots.empty()) return;
    const std::size_t slot = below(mirror.slots.size());
    mirror.slots[slot] = mirror_roots_[value];
    if (mirror.type->is_array()) {
      vm_.thread.set_element<Ref>(roots_[holder], slot, roots_[value]);
    } else {
      vm_.thread.set<Ref>(roots_[holder], mirror.type->field(slot), roots_[value]);
    }
  }

  void load(std::size_t holder, std::size_t root) {
    const Mirror& mirror = *mirror_roots_[holder];
    if (mirror.slots.empty()) return;
    const std::size_t slot = below(mirror.slots.size());
    if (mirror.slots[slot] == nullptr) return;
    roots_[root] = get(roots_[holder], slot);
    mirror_roots_[root] = mirror.slots[slot];
  }

  void copy(std::size_t source, std::size_t destination) {
    if (mirror_roots_[source]->type != &vm_.objects) return;
    if (mirror_roots_[destination] == nullptr || mirror_roots_[destination]->type != &vm_.objects) destination = source;
    const std::vector<Mirror*> from = mirror_roots_[source]->slots;
    std::vector<Mirror*>& to = mirror_roots_[destination]->slots;
    const std::size_t count = below(std::min(from.size(), to.size()) + 1);
    const std::size_t from_index = below(from.size() - count + 1);
    const std::size_t to_index = below(to.size() - count + 1);
    std::copy_n(from.begin() + from_index, count, to.begin() + to_index);
    ASSERT_EQ(vm_.thread.array_copy(roots_[source], from_index, roots_[destination], to_index, count), Error::kNone);
  }

  void duplicate(std::size_t source, std::size_t root) {
    adopt(root, clone(vm_.thread, roots_[source]), *mirror_roots_[source]);
  }

  TestVm vm_;
  std::mt19937 random_;
  const Class& wide_ = vm_.define(std::vector(40, Kind::kReference), &vm_.define(std::vector(30, Kind::kReference)));
  RootBlock roots_{*vm_.runtime, kRoots};
  std::vector<Mirror*> mirror_roots_{kRoots};
  std::deque<Mirror> mirrors_;
};

inline void mutate_random_graphs(unsigned seeds, bool use_free_lists, bool use_handles,
                                 ReservationPool* pool = nullptr) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto up_to = [&](std::size_t most) { return (random() % (most + 1)) >> (random() % 12); };
    const std::size_t max_bytes = 256 * kKiB + up_to(2 * kMiB);
    MirroredGraph graph({.max_heap_bytes = max_bytes,
                         .initial_heap_bytes = up_to(max_bytes),
                         .young_bytes = up_to(max_bytes),
                         .tenuring_age = static_cast<unsigned>(random() % 16) >> (seed % 4),
                         .use_tlabs = seed % 5 != 0,
                         .tlab_bytes = up_to(64 * kKiB),
                         .large_object_bytes = up_to(16 * kKiB),
                         .use_free_lists = use_free_lists,
                         .use_handles = use_handles,
                         .reservation_pool = pool,
                         .verify_after_collection = true},
                        seed);
    for (int round = 0; round < 10; ++round) {
      for (int i = 0; i < 300; ++i) graph.step();
      ASSERT_NO_FATAL_FAILURE(graph.compare());
    }
  }
}

}  // namespace jmem
