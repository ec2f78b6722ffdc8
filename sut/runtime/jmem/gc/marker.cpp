#include "jmem/gc/marker.hpp"

#include "jmem/gc/prefetch_queue.hpp"

namespace jmem {

Marker::Marker(const Heap& heap, std::uint32_t collection_number)
    : memory_(heap.objects()),
      live_(heap),
      stack_bottom_(heap.table<Ref>(heap.map().work_stack)),
      stack_top_(stack_bottom_),
      collection_number_(collection_number) {}

// stack -> objects, while each is fetched -> references, while each one's mark is fetched -> stack, if unmarked
void Marker::drain() {
  constexpr std::size_t kFirstFieldsBytes = 32;  // which may lie in the next cache line
  PrefetchQueue<Ref> objects;
  PrefetchQueue<Ref> references;

  // Copies that the compiler can keep in registers.
  const ObjectMemory memory = memory_;
  LiveMap live = live_;
  Ref* top = stack_top_;
  std::size_t traced_words = 0;

  const auto mark_oldest_reference = [&]() __attribute__((always_inline)) {
    const Ref target = references.pop();
    if (live.is_marked(target)) return;
    live.try_mark(target);
    *top++ = target;
  };

  for (;;) {
    while (top != stack_bottom_ && !objects.full()) {
      const Ref next = *--top;
      __builtin_prefetch(memory.address(next));
      __builtin_prefetch(memory.address(next) + kFirstFieldsBytes);
      live.prefetch(next);
      objects.push(next);
    }
    if (objects.empty()) {
      if (references.empty()) break;
      while (!references.empty()) mark_oldest_reference();
      continue;
    }

    const Ref object = objects.pop();
    Layout& layout = memory.layout(object);
    if (layout.marked_in != collection_number_) layout.marked_in = collection_number_;
    const std::size_t size_words = memory.size_words(object, layout);
    live.mark_words(object, size_words);
    traced_words += layout.has_references ? size_words : 1;
    memory.for_each_slot(object, layout, [&](Ref reference) __attribute__((always_inline)) {
      if (reference == kNull) return;
      if (references.full()) mark_oldest_reference();
      references.push(memory.locate(reference));
      live.prefetch(memory.locate(reference));
    });
  }
  stack_top_ = top;
  traced_words_ += traced_words;
}

bool Marker::has_reached_instance(const Class& type) const {
  return memory_.layout(type.prototype().class_id).marked_in == collection_number_;
}

void Marker::keep_alive(Ref object) {
  push(object);
  drain();
}

}  // namespace jmem
