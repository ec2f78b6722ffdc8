#include "jmem/gc/marker.hpp"

#include <array>

namespace jmem {

Marker::Marker(const Heap& heap, std::uint32_t collection_number)
    : memory_(heap.objects()),
      live_(heap),
      stack_bottom_(heap.table<Ref>(heap.map().work_stack)),
      stack_top_(stack_bottom_),
      collection_number_(collection_number) {}

// An object waits in a short queue between being prefetched and being read, so that many cache misses overlap.
void Marker::drain() {
  constexpr std::size_t kQueueLength = 16;
  std::array<Ref, kQueueLength> queue;
  std::size_t entered = 0;
  std::size_t left = 0;

  // Copies that the compiler can keep in registers.
  const ObjectMemory memory = memory_;
  LiveMap live = live_;
  Ref* top = stack_top_;

  for (;;) {
    while (top != stack_bottom_ && entered - left < kQueueLength) {
      const Ref next = *--top;
      __builtin_prefetch(memory.address(next));
      queue[entered++ % kQueueLength] = next;
    }
    if (left == entered) break;

    const Ref object = queue[left++ % kQueueLength];
    Layout& layout = memory.layout(object);
    if (layout.marked_in != collection_number_) layout.marked_in = collection_number_;
    live.mark_words(object, memory.size_words(object, layout));
    memory.for_each_slot(object, layout, [&](Ref reference) {
      const Ref target = memory.locate(reference);
      if (live.is_marked(target)) return;
      live.try_mark(target);
      *top++ = target;
    });
  }
  stack_top_ = top;
}

bool Marker::has_reached_instance(const Class& type) const {
  return memory_.layout(type.prototype().class_id).marked_in == collection_number_;
}

void Marker::keep_alive(Ref object) {
  push(object);
  drain();
}

}  // namespace jmem
