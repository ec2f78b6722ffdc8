#include "jmem/gc/young_collection.hpp"

#include <cstring>
#include <utility>
#include <vector>

#include "jmem/gc/object_copy.hpp"

namespace jmem {
namespace {

[[gnu::cold, gnu::noinline]] void defer(std::vector<Ref>& arrays, Ref array) noexcept { arrays.push_back(array); }

// The state of the copying loop. It is a small value so that a loop can work on a copy that stays in registers.
template <bool kFreeLists>
class Evacuator {
 public:
  Evacuator(const Config& config, Heap& heap, RememberedSet& remembered, std::vector<Ref>& long_arrays)
      : memory_(heap.objects()),
        condemned_{std::min(heap.map().eden.start, heap.survivor().reserved().start),
                   std::max(heap.map().eden.end, heap.survivor().reserved().end)},
        young_start_(heap.young_start()),
        tenuring_age_(heap.policy().tenuring_age()),
        survivor_free_(heap.reserve_survivor().reserved()),
        old_top_(heap.old().used().end),
        stack_bottom_(heap.table<Ref>(heap.map().work_stack)),
        stack_top_(stack_bottom_),
        config_(&config),
        remembered_(&remembered),
        long_arrays_(&long_arrays),
        free_list_(&heap.free_list()) {}

  std::size_t survivor_top() const { return survivor_free_.start; }
  std::size_t old_top() const { return old_top_; }
  std::size_t copied_objects() const { return copied_objects_; }
  std::size_t scattered_objects() const { return scattered_objects_; }

  // Where the object is now: null if it is condemned and was not copied.
  Ref current(Ref reference) const {
    const Ref object = memory_.locate(reference);
    if (!condemned_.contains(object)) return object;
    const Header header = memory_.header(object);
    return header.mark.is_forwarded() ? static_cast<Ref>(header.class_id) : kNull;
  }

  [[gnu::always_inline]] void evacuate(Ref& slot) {
    Ref& pointer = memory_.pointer_of(slot);
    if (condemned_.contains(pointer)) pointer = copy_once(pointer);
  }

  [[gnu::always_inline]] void drain() {
    drain_stack();
    while (!long_arrays_->empty()) {
      const Ref array = long_arrays_->back();
      long_arrays_->pop_back();
      const std::span<Ref> elements = memory_.elements<Ref>(array);
      evacuate_each(elements.size(), [&](std::size_t i) { return &elements[i]; }, array < young_start_);
    }
  }

  [[gnu::always_inline]] void evacuate_remembered(std::span<Ref* const> slots) {
    if (JMEM_PLANTED(*config_, kLastRememberedSlot) && slots.size() > 1) slots = slots.first(slots.size() - 1);
    evacuate_each(slots.size(), [&](std::size_t i) { return slots[i]; }, !JMEM_PLANTED(*config_, kForgottenSlot));
  }

 private:
  // From this size on, an array's elements are worth fetching ahead.
  static constexpr std::size_t kLongArrayWords = 256;

  // Depth first, which keeps an object near those it refers to.
  [[gnu::always_inline]] void drain_stack() {
    while (stack_top_ != stack_bottom_) {
      const Ref object = *--stack_top_;
      memory_.for_each_slot(object, memory_.layout(object), [&](Ref& slot) __attribute__((always_inline)) {
        if (!needs_visit(slot)) return;
        evacuate(slot);
        if (object < young_start_ && is_young(slot)) remembered_->add(&slot);
      });
    }
  }

  // The slots may be scattered over the old generation and their targets over eden, so both are fetched ahead. So is
  // the memory behind a target, where what it refers to often lies.
  template <typename SlotAt>
  [[gnu::always_inline]] void evacuate_each(std::size_t count, SlotAt slot_at, bool are_old) {
    constexpr std::size_t kAhead = 12;
    constexpr std::size_t kNearWords = 4 * kKiB / kWordBytes;
    std::size_t previous = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (i + 2 * kAhead < count) {
        __builtin_prefetch(slot_at(i + 2 * kAhead));
        const std::size_t coming = word_index(memory_.locate(*slot_at(i + kAhead)));
        memory_.prefetch({coming, coming + kLooseCopyWords});
      }
      Ref& slot = *slot_at(i);
      if (!needs_visit(slot)) continue;
      const std::size_t copied_before = copied_objects_;
      const std::size_t word = word_index(memory_.locate(slot));
      const bool is_far = word + kNearWords - std::exchange(previous, word) > 2 * kNearWords;
      evacuate(slot);
      scattered_objects_ += is_far ? copied_objects_ - copied_before : 0;
      if (are_old && is_young(slot)) remembered_->add(&slot);
      drain_stack();
    }
  }

  // A handle may lead to a survivor that was copied for the sake of another slot, and this one must be remembered too.
  bool needs_visit(Ref slot) const { return condemned_.contains(slot) || memory_.is_handle(slot); }
  bool is_young(Ref slot) const { return memory_.locate(slot) >= young_start_; }

  [[gnu::always_inline]] Ref promote(std::size_t size_words) {
    if constexpr (kFreeLists) {
      if (const WordRange block = free_list_->take(size_words); !block.empty()) return ref_at(block.start);
    }
    return ref_at(std::exchange(old_top_, old_top_ + size_words));
  }

  [[gnu::always_inline]] Ref copy_once(Ref object) {
    const Header header = memory_.header(object);
    if (header.mark.is_forwarded()) return static_cast<Ref>(header.class_id);

    const Layout& layout = memory_.layout(header.class_id);
    const std::size_t size_words = memory_.size_words(object, layout);
    MarkWord mark = header.mark;
    Ref copy;
    if (mark.age() < tenuring_age_ + JMEM_PLANTED(*config_, kLatePromotion) &&
        size_words <= survivor_free_.size_words()) {
      copy = ref_at(std::exchange(survivor_free_.start, survivor_free_.start + size_words));
      mark = mark.with_age(mark.age() + 1);
    } else {
      copy = promote(size_words);
    }
    if (JMEM_PLANTED(*config_, kLockLostOnCopy) && mark.lock_state() == 1) mark = mark.with_lock_state(0);
    if (JMEM_PLANTED(*config_, kHashLostOnCopy)) mark = mark.with_hash(0);
    if (JMEM_PLANTED(*config_, kHashOnCopy) && mark.hash() == 0) mark = mark.with_hash(word_index(copy));
    if (size_words >= kLongArrayWords && layout.shape == Shape::kReferenceArray) [[unlikely]] {
      defer(*long_arrays_, copy);
    } else {
      *stack_top_ = copy;
      stack_top_ += layout.has_references ? 1 : 0;
    }
    ++copied_objects_;

    // The copies go to consecutive addresses that are seldom in the cache.
    constexpr std::size_t kWriteAheadBytes = 2 * kKiB;
    __builtin_prefetch(memory_.address(copy) + kWriteAheadBytes);

    if constexpr (kFreeLists) {
      std::memcpy(memory_.address(copy), memory_.address(object), size_words * kWordBytes);
    } else {
      // What this writes past the object lands above a space's top.
      copy_loosely(memory_.address(copy), memory_.address(object), size_words);
    }
    memory_.header(copy).mark = mark;
    memory_.header(object) = {MarkWord::forwarded(), static_cast<ClassId>(copy)};
    return copy;
  }

  ObjectMemory memory_;
  WordRange condemned_;
  Ref young_start_;
  unsigned tenuring_age_;
  WordRange survivor_free_;
  std::size_t old_top_;
  Ref* stack_bottom_;
  Ref* stack_top_;
  std::size_t copied_objects_ = 0;
  std::size_t scattered_objects_ = 0;
  [[maybe_unused]] const Config* config_;
  RememberedSet* remembered_;
  std::vector<Ref>* long_arrays_;  // copied, and not yet scanned
  FreeList* free_list_;
};

template <typename Evacuator>
[[gnu::noinline]] void drain(Evacuator& shared) {
  Evacuator evacuator = shared;
  evacuator.drain();
  shared = evacuator;
}

template <typename Evacuator>
[[gnu::noinline]] void evacuate_remembered(Evacuator& shared, std::span<Ref* const> slots) {
  Evacuator evacuator = shared;
  evacuator.evacuate_remembered(slots);
  shared = evacuator;
}

template <typename Evacuator>
class YoungTracer final : public Tracer {
 public:
  explicit YoungTracer(Evacuator& evacuator) : evacuator_(evacuator) {}

  CollectionKind kind() const override { return CollectionKind::kYoung; }
  bool is_reached(Ref object) const override { return object == kNull || evacuator_.current(object) != kNull; }
  bool has_reached_instance(const Class& /*type*/) const override { return true; }
  void keep_alive(Ref object) override {
    evacuator_.evacuate(object);
    drain(evacuator_);
  }

 private:
  Evacuator& evacuator_;
};

template <typename Evacuator>
YoungWork collect_with(const Config& config, Heap& heap, RootSet& roots) {
  const std::size_t old_words_before = heap.old_words();
  YoungWork work{.eden_words = heap.eden().used_words()};

  std::vector<Ref> long_arrays;
  Evacuator evacuator(config, heap, roots.remembered(), long_arrays);
  roots.consume_remembered([&](std::span<Ref* const> slots) {
    work.remembered_slots += slots.size();
    evacuate_remembered(evacuator, slots);
  });
  roots.visit_strong(SlotFunction(CollectionKind::kYoung, heap, [&](Ref& slot) {
    ++work.root_slots;
    evacuator.evacuate(slot);
  }));
  drain(evacuator);
  YoungTracer tracer(evacuator);
  roots.settle_weak(tracer);
  const auto current = [&](Ref object) { return evacuator.current(object); };
  if (heap.uses_handles()) heap.handles().update_young(heap.young_start(), current);
  roots.visit_weak(weak_slot_updater(CollectionKind::kYoung, heap, current));

  heap.old().set_top(evacuator.old_top());
  heap.reserve_survivor().set_top(evacuator.survivor_top());
  heap.survivor().clear();
  heap.eden().clear();
  heap.swap_survivors();

  work.copied_objects = evacuator.copied_objects();
  work.scattered_objects = evacuator.scattered_objects();
  work.promoted_words = heap.old_words() - old_words_before;
  work.copied_words = work.promoted_words + heap.survivor().used_words();
  return work;
}

}  // namespace

YoungWork collect_young(const Config& config, Heap& heap, RootSet& roots) {
  return (config.use_free_lists ? collect_with<Evacuator<true>> : collect_with<Evacuator<false>>)(config, heap, roots);
}

}  // namespace jmem
