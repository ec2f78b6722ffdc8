#include "jmem/gc/full_collection.hpp"

#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "jmem/gc/object_copy.hpp"
#include "jmem/gc/prefetch_queue.hpp"

namespace jmem {
namespace {

// Fetches the live part of a space ahead of a walk that skips the dead, which the processor does not foresee.
struct ReadAhead {
  [[gnu::always_inline]] void from(std::size_t word) {
    constexpr std::size_t kAheadWords = 4 * kKiB / kWordBytes;
    constexpr std::size_t kBlockWords = AddressMap::kLiveMapEntryWords;
    if (word + kAheadWords <= fetched) return;
    fetched = std::max(fetched, word / kBlockWords * kBlockWords);
    for (; fetched < word + kAheadWords; fetched += kBlockWords) {
      const WordRange block{fetched, std::min(fetched + kBlockWords, end)};
      memory.prefetch({live.next_marked(block), block.end});
    }
  }

  const ObjectMemory memory;
  const LiveMap live;
  const std::size_t end;
  std::size_t fetched = 0;
};

// Moves the live objects of one space and updates the references in them.
template <typename Forward>
void slide([[maybe_unused]] const Config& config, const ObjectMemory memory, const LiveMap live, WordRange used,
           const Forward forward) {
  std::size_t from = live.next_marked(used);
  if (from == used.end) return;
  std::size_t to = word_index(forward(ref_at(from)));
  // An object does not move again, so its slots can wait while their part of the live map is fetched.
  PrefetchQueue<Ref*> slots;
  const auto update_oldest_slot = [&]() __attribute__((always_inline)) {
    Ref& slot = *slots.pop();
    slot = forward(slot);
  };
  ReadAhead read_ahead{memory, live, used.end};
  while (from != used.end) {
    read_ahead.from(from);
    const Ref object = ref_at(to);
    const Layout& layout = memory.layout(ref_at(from));
    const std::size_t size_words = memory.size_words(ref_at(from), layout);
    if (to != from) {
      // Between the two places lies nothing live.
      if (to + kLooseCopyWords <= from) {
        copy_loosely(memory.address(object), memory.address(ref_at(from)), size_words);
      } else {
        std::memmove(memory.address(object), memory.address(ref_at(from)), size_words * kWordBytes);
      }
      if (JMEM_PLANTED(config, kHashLostOnSlide)) memory.header(object).mark = MarkWord();
    }
    memory.for_each_slot(object, layout, [&](Ref& slot) __attribute__((always_inline)) {
      if (JMEM_PLANTED(config, kStalePointer) && slot < ref_at(from)) return;
      if (JMEM_PLANTED(config, kStaleInUnmoved) && to == from) return;
      if (slots.full()) update_oldest_slot();
      slots.push(&slot);
      live.prefetch(slot);
    });
    to += size_words;
    from = live.next_marked({from + size_words, used.end});
  }
  while (!slots.empty()) update_oldest_slot();
}

// Lists the gaps between the live objects of the old space, and returns where the last of those ends.
std::size_t sweep_old(Heap& heap, const LiveMap live) {
  const WordRange used = heap.old().used();
  for (std::size_t top = used.start;;) {
    const std::size_t next = live.next_marked({top, used.end});
    if (next == used.end) return top;
    heap.free_old({top, next});
    top = live.next_unmarked({next, used.end});
  }
}

// Plans the young objects to go from `top` on, and returns where they will end.
std::size_t plan_promotion(Heap& heap, LiveMap live, std::size_t top) {
  return live.plan_slide(heap.eden().used(), live.plan_slide(heap.survivor().used(), top));
}

// Updates all that refers to an object from outside the heap, then moves the objects of `spaces`. `forward(Ref)` gives
// what a reference to a live object becomes.
template <typename Forward>
void relocate(const Config& config, Heap& heap, RootSet& roots, const LiveMap live,
              std::initializer_list<Space*> spaces, const Forward forward) {
  const ObjectMemory memory = heap.objects();
  const auto current = [&](Ref object) { return live.is_marked(object) ? forward(object) : kNull; };
  if (heap.uses_handles()) heap.handles().update_all(current);
  roots.visit_weak(weak_slot_updater(CollectionKind::kFull, heap, current));
  roots.visit_strong(SlotFunction(CollectionKind::kFull, heap, [&](Ref& slot) { slot = forward(slot); }));
  for (Space* space : spaces) slide(config, memory, live, space->used(), forward);
}

// These two return the new top of the old space.
std::size_t compact(const Config& config, Heap& heap, RootSet& roots, LiveMap live) {
  heap.free_list().clear();
  const std::size_t top = plan_promotion(heap, live, live.plan_slide(heap.old().used(), heap.map().old.start));
  const auto forward = [live, memory = heap.objects()](Ref slot) {
    return memory.is_handle(slot) ? slot : live.destination(slot);
  };
  relocate(config, heap, roots, live, {&heap.large(), &heap.old(), &heap.survivor(), &heap.eden()}, forward);
  return top;
}

std::size_t sweep_or_compact(const Config& config, Heap& heap, RootSet& roots, LiveMap live) {
  heap.free_list().clear();
  const std::size_t swept_top = sweep_old(heap, live);
  const std::size_t top = plan_promotion(heap, live, swept_top);
  if (heap.is_too_fragmented(top)) return compact(config, heap, roots, live);

  const ObjectMemory memory = heap.objects();
  const auto forward = [live, memory, old = heap.map().old](Ref slot) {
    return old.contains(slot) || memory.is_handle(slot) ? slot : live.destination(slot);
  };
  relocate(config, heap, roots, live, {&heap.large(), &heap.survivor(), &heap.eden()}, forward);
  ReadAhead read_ahead{memory, live, swept_top};
  for (std::size_t word = heap.map().old.start; word < swept_top;) {
    read_ahead.from(word);
    const Ref object = ref_at(word = live.next_marked({word, swept_top}));
    memory.for_each_slot(object, memory.layout(object), [&](Ref& slot) { slot = forward(slot); });
    word += memory.size_words(object);
  }
  return top;
}

// For a planted fault: the walk that a recursive marker would make, on the small stack of a collector's thread.
class Descent {
 public:
  Descent(const Heap& heap, const void* stack_base)
      : memory_(heap.objects()), stack_base_(reinterpret_cast<std::uintptr_t>(stack_base)) {}

  void from(Ref reference) {
    constexpr std::uintptr_t kStackBytes = 256 * kKiB;
    if (reference == kNull || !seen_.insert(reference).second) return;
    if (stack_base_ - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) > kStackBytes) std::abort();
    const Ref object = memory_.locate(reference);
    memory_.for_each_slot(object, memory_.layout(object), [&](Ref target) { from(target); });
  }

 private:
  ObjectMemory memory_;
  std::unordered_set<Ref> seen_;
  std::uintptr_t stack_base_;
};

}  // namespace

void collect_full(const Config& config, Heap& heap, RootSet& roots, Marker& marker) {
  if (JMEM_PLANTED(config, kRecursiveMarking)) {
    Descent descent(heap, __builtin_frame_address(0));
    roots.visit_strong(SlotFunction(CollectionKind::kFull, heap, [&](Ref& slot) { descent.from(slot); }));
  }
  std::size_t root_slots = 0;
  roots.visit_strong(SlotFunction(CollectionKind::kFull, heap, [&](Ref& slot) {
    ++root_slots;
    marker.push(slot);
  }));
  if (JMEM_PLANTED(config, kImmortalOld)) {
    for (Space* space : {&heap.large(), &heap.old()}) heap.for_each_object(*space, [&](Ref old) { marker.push(old); });
  }
  marker.drain();
  roots.settle_weak(marker);

  LiveMap live(heap);
  const WordRange old = heap.old().used();
  const WordRange newest{old.end - std::min(old.size_words(), heap.policy().largest_eden_words()), old.end};
  heap.policy().note_survival_of_promoted(live.count_marked(newest), newest.size_words());

  const std::size_t large_top = live.plan_slide(heap.large().used(), heap.map().large.start);
  const std::size_t old_top = (config.use_free_lists ? sweep_or_compact : compact)(config, heap, roots, live);
  for (Space* space : {&heap.large(), &heap.old(), &heap.survivor(), &heap.eden()}) live.clear(space->used());

  heap.large().set_top(large_top);
  heap.old().set_top(old_top);
  heap.survivor().clear();
  heap.eden().clear();
  heap.policy().note_full_collection({root_slots, marker.traced_words(), heap.old_words(), heap.large().used_words()});
  heap.release_after_full_collection();
  if (!JMEM_PLANTED(config, kStaleRemembered)) roots.consume_remembered([](std::span<Ref* const> /*now old*/) {});
}

}  // namespace jmem
