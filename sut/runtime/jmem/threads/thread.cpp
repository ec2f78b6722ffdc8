#include "jmem/threads/thread.hpp"

#include <cstdlib>
#include <thread>

#include "jmem/heap_dump/heap_dump.hpp"
#include "jmem/monitors/monitors.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/runtime/runtime_parts.hpp"

namespace jmem {
namespace {

// A buffer with more than this fraction left is kept, and the object that does not fit goes outside it.
constexpr std::size_t kRefillWasteFraction = 8;

}  // namespace

Thread::Thread(Runtime& runtime)
    : ObjectAccess(runtime.config(), runtime.parts().heap.objects(), runtime.parts().heap.young_start()),
      tlab_(config_.large_object_bytes / kWordBytes),
      large_object_words_(config_.large_object_bytes / kWordBytes),
      runtime_(runtime),
      parts_(runtime.parts()) {
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;
  hash_state_ = static_cast<std::uint32_t>(parts_.safepoint.attach(*this) + 1) * kGoldenRatio | 1;
}

Thread::~Thread() {
  JMEM_CHECK(locals_.empty(), "a thread was destroyed before its locals");
  if (in_safe_region_) leave_safe_region();
  release_all_monitors(*this);
  if (JMEM_PLANTED(config_, kBufferOfEndedThread) && !tlab_.unused().empty()) {
    tlab_.reset({tlab_.unused().start - 1, tlab_.unused().end});
  }
  retire_tlab();
  const auto lock = parts_.safepoint.exclude_collections();
  if (!JMEM_PLANTED(config_, kStoresOfEndedThread)) parts_.roots.adopt(remembered_);
  parts_.safepoint.detach(*this, lock);
}

Ref Thread::allocate_slow(std::size_t size_words) noexcept {
  JMEM_DCHECK(!in_safe_region_, "a thread allocated inside a safe region");
  poll();
  if (size_words >= large_object_words_ || (size_words > tlab_.unused().size_words() && !refill_tlab(size_words))) {
    return allocate_outside_tlab(size_words);
  }
  zero_eden(tlab_.extend_zeroed(size_words));
  memory_.prefetch(tlab_.next_to_zero());
  return tlab_.take(size_words);
}

// The pool has a handle for each word of the heap, so a thread holds no more spare ones than its buffer has words.
Ref Thread::new_handle(Ref object) {
  HandlePool& pool = parts_.heap.handles();
  if (handles_.is_spent()) pool.renew(handles_, 1 + tlab_.unused().size_words());
  return pool.add(object, handles_);
}

void Thread::hand_back_handles() {
  if (handles_.taken > 0) parts_.heap.handles().renew(handles_, 0);
}

bool Thread::refill_tlab(std::size_t size_words) {
  const std::size_t tlab_words = config_.tlab_bytes / kWordBytes;
  if (!config_.use_tlabs || size_words > tlab_words) return false;
  hand_back_handles();
  Space& eden = parts_.heap.eden();
  const WordRange rest = tlab_.unused();
  if (!eden.give_back(rest) && rest.size_words() > tlab_words / kRefillWasteFraction) return false;
  tlab_.reset(eden.allocate(size_words, tlab_words));
  return !tlab_.unused().empty();
}

void Thread::retire_tlab() {
  hand_back_handles();
  if (JMEM_PLANTED(config_, kBufferKept) && in_safe_region_) return;
  parts_.heap.eden().give_back(tlab_.unused());
  tlab_.reset({});
}

Ref Thread::allocate_outside_tlab(std::size_t size_words) {
  Space& space = parts_.heap.space_for(size_words);
  WordRange range = space.allocate(size_words, size_words);
  if (JMEM_PLANTED(config_, kRacyBump) && !range.empty() && space.give_back(range)) {
    // Widens the window where there is a thread to race with.
    const auto has_rival = [&] {
      const auto lock = parts_.safepoint.exclude_collections();
      return parts_.safepoint.threads().size() > 1;
    };
    if (tlab_.unused().empty() && has_rival()) std::this_thread::sleep_for(std::chrono::microseconds(200));
    if (space.allocate(size_words, size_words).empty()) range = {};
  }
  if (range.empty()) range = parts_.collector.collect_and_allocate(*this, size_words);
  if (range.empty()) {
    if (JMEM_PLANTED(config_, kExhaustionCrash)) std::abort();
    while (JMEM_PLANTED(config_, kExhaustionHang)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    dump_heap_if_first_exhaustion(*this);
    return kNull;
  }
  if (size_words < large_object_words_) {
    zero_eden(range);
  } else if (!JMEM_PLANTED(config_, kDirtyLarge)) {
    memory_.zero(space.dirty_part(range));
  }
  return ref_at(range.start);
}

void Thread::zero_eden(WordRange range) {
  if (!JMEM_PLANTED(config_, kDirtySmall)) memory_.zero(range);
}

std::int32_t Thread::identity_hash(Ref object) {
  const std::atomic_ref<MarkWord> word = mark_word(object);
  MarkWord mark = word.load(std::memory_order_relaxed);
  while (mark.hash() == 0) {
    hash_state_ ^= hash_state_ << 13;
    hash_state_ ^= hash_state_ >> 17;
    hash_state_ ^= hash_state_ << 5;
    const MarkWord hashed = mark.with_hash(hash_state_);
    if (word.compare_exchange_weak(mark, hashed)) mark = hashed;
  }
  return static_cast<std::int32_t>(mark.hash());
}

void Thread::collect(CollectionKind kind) {
  JMEM_CHECK(!in_safe_region_, "a thread asked for a collection inside a safe region");
  parts_.collector.collect(*this, kind);
}

const CollectionCounts& Thread::collection_counts() const {
  JMEM_DCHECK(!in_safe_region_, "a thread read the counts inside a safe region");
  return parts_.collector.counts();
}

bool Thread::clear_soft_references() {
  JMEM_CHECK(!in_safe_region_, "a thread asked for a collection inside a safe region");
  return parts_.collector.clear_soft_references(*this);
}

Error Thread::refuse_length(std::int32_t length) noexcept {
  if (length < 0) return Error::kNegativeArraySize;
  clear_soft_references();
  dump_heap_if_first_exhaustion(*this);
  return JMEM_PLANTED(config_, kWrongLimitMessage) ? Error::kHeapSpace : Error::kArraySizeLimit;
}

SpaceKind Thread::space_of(Ref object) const { return parts_.heap.space_of(object); }

void Thread::stop_at_safepoint() noexcept {
  JMEM_CHECK(!in_safe_region_, "a thread polled inside a safe region");
  parts_.safepoint.yield();
}

void Thread::enter_safe_region() {
  JMEM_CHECK(!in_safe_region_, "safe regions do not nest");
  in_safe_region_ = true;
  parts_.safepoint.enter_safe_region();
}

void Thread::leave_safe_region() {
  JMEM_CHECK(in_safe_region_, "a thread left a safe region that it had not entered");
  parts_.safepoint.leave_safe_region();
  in_safe_region_ = false;
}

}  // namespace jmem
