#include "jmem/gc/full_collection.hpp"

#include <cstring>

namespace jmem {
namespace {

// `to` is below `from`, or in another space.
void move_words(std::byte* to, const std::byte* from, std::size_t size_words) {
  constexpr std::size_t kFewWords = 8;
  if (size_words > kFewWords) {
    std::memmove(to, from, size_words * kWordBytes);
    return;
  }
  for (std::size_t i = 0; i < size_words; ++i) std::memcpy(to + i * kWordBytes, from + i * kWordBytes, kWordBytes);
}

// Moves the live objects of one space and updates the references in them.
void slide([[maybe_unused]] const Config& config, const ObjectMemory memory, const LiveMap live, WordRange used) {
  std::size_t from = live.next_marked(used);
  if (from == used.end) return;
  std::size_t to = word_index(live.destination(ref_at(from)));
  while (from != used.end) {
    const Ref object = ref_at(to);
    const Layout& layout = memory.layout(ref_at(from));
    const std::size_t size_words = memory.size_words(ref_at(from), layout);
    if (to != from) {
      move_words(memory.address(object), memory.address(ref_at(from)), size_words);
      if (JMEM_PLANTED(config, kHashLostOnSlide)) memory.header(object).mark = MarkWord();
    }
    memory.for_each_slot(object, layout, [&](Ref& slot) {
      if (JMEM_PLANTED(config, kStalePointer) && slot < ref_at(from)) return;
      slot = live.destination(slot);
    });
    to += size_words;
    from = live.next_marked({from + size_words, used.end});
  }
}

}  // namespace

void collect_full(const Config& config, Heap& heap, RootSet& roots, Marker& marker) {
  const auto each_slot = [&](auto on_slot) { return SlotFunction(CollectionKind::kFull, heap.young_start(), on_slot); };

  roots.visit_strong(each_slot([&](Ref& slot) { marker.push(slot); }));
  if (JMEM_PLANTED(config, kImmortalOld)) {
    for (Space* space : {&heap.large(), &heap.old()}) heap.for_each_object(*space, [&](Ref old) { marker.push(old); });
  }
  marker.drain();
  roots.settle_weak(marker);

  LiveMap live(heap);
  const std::size_t large_top = live.plan_slide(heap.large().used(), heap.map().large.start);
  std::size_t old_top = heap.map().old.start;
  for (Space* space : {&heap.old(), &heap.survivor(), &heap.eden()}) old_top = live.plan_slide(space->used(), old_top);

  roots.visit_weak(each_slot([&](Ref& slot) { slot = live.is_marked(slot) ? live.destination(slot) : kNull; }));
  roots.visit_strong(each_slot([&](Ref& slot) { slot = live.destination(slot); }));

  const auto spaces = {&heap.large(), &heap.old(), &heap.survivor(), &heap.eden()};
  for (Space* space : spaces) slide(config, heap.objects(), live, space->used());
  for (Space* space : spaces) live.clear(space->used());

  heap.large().set_top(large_top);
  heap.old().set_top(old_top);
  heap.survivor().clear();
  heap.eden().clear();
  heap.release_work_stack();
  roots.remembered().clear();
  for (RememberedSet* set : roots.remembered_by_threads()) set->clear();
}

}  // namespace jmem
