// A mutator: the right to allocate and touch objects. Constructing one attaches it to a runtime.
//
// A collection starts only when every other attached thread has stopped in an allocation or poll(), or is in a safe
// region. So a thread must poll in long loops that do not allocate, and wait for anything only inside a SafeRegion.
// Threading: used by one operating-system thread at a time. That one may own several Threads of a runtime if all but
// one of them are in safe regions.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#include "jmem/classes/fixed_class.hpp"
#include "jmem/heap/handle_pool.hpp"
#include "jmem/heap/statistics.hpp"
#include "jmem/heap/tlab.hpp"
#include "jmem/monitors/lock_stack.hpp"
#include "jmem/threads/local_stack.hpp"
#include "jmem/threads/object_access.hpp"

namespace jmem {

class Runtime;
struct RuntimeParts;

class Thread : public ObjectAccess {
 public:
  explicit Thread(Runtime& runtime);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  Runtime& runtime() const { return runtime_; }

  // A zeroed instance, or kHeapSpace. May collect.
  Result<Ref> new_instance(const Class& type) {
    JMEM_DCHECK(!type.is_array(), "{} is an array class", type.name());
    return allocate_instance(type.prototype(), type.layout().base_words);
  }
  template <Kind... kKinds>
  Result<Ref> new_instance(const FixedClass<kKinds...>& type) {
    return allocate_instance(type.prototype(), FixedClass<kKinds...>::kSizeWords);
  }

  // A zeroed array, or kNegativeArraySize, kArraySizeLimit or kHeapSpace. May collect.
  Result<Ref> new_array(const Class& type, std::int32_t length) {
    return allocate_array(type, length, type.layout().array_bytes(static_cast<std::uint32_t>(length)));
  }
  // The same, and a little faster, where the C++ type of an element is known.
  template <typename T>
  Result<Ref> new_array(const Class& type, std::int32_t length) {
    return allocate_array(type, length, array_base_bytes(sizeof(T)) + static_cast<std::uint32_t>(length) * sizeof(T));
  }

  // Object.hashCode: assigned on first request, never 0, and the same for the object's life.
  std::int32_t identity_hash(Ref object);

  void collect(CollectionKind kind);
  // As Runtime::collection_counts, without its lock: none can run while this thread is outside a safe region.
  const CollectionCounts& collection_counts() const;

  // The last step before any OutOfMemoryError: a full collection that clears every soft reference whose referent is
  // not strongly reachable. Returns false, without collecting, if nothing is held softly; otherwise try once more.
  // Allocation does this by itself.
  bool clear_soft_references();

  // Where the object lies now.
  SpaceKind space_of(Ref object) const;

  // What is left of the thread's allocation buffer. Another thread may ask while this one is in a safe region.
  WordRange unused_buffer() const { return tlab_.unused(); }

  // Stops here if another thread is waiting to collect.
  void poll() {
    if (stop_requested_.load(std::memory_order_relaxed)) [[unlikely]] {
      stop_at_safepoint();
    }
  }

  // In between, the thread touches no object and no root, and collections go ahead without it. See SafeRegion.
  void enter_safe_region();
  void leave_safe_region();

  // For monitors/monitors.hpp.
  LockStack& locks() { return locks_; }

 private:
  friend class Local;
  friend class RootSet;
  friend class Safepoint;

  [[gnu::always_inline]] Result<Ref> allocate_array(const Class& type, std::int32_t length, std::size_t size_bytes) {
    JMEM_DCHECK(type.is_array() && size_bytes == type.layout().array_bytes(static_cast<std::uint32_t>(length)),
                "{} is not an array class with elements of that size", type.name());
    if (static_cast<std::uint32_t>(length) > kMaxArrayLength) [[unlikely]] {
      return refuse_length(length);
    }
    if (JMEM_PLANTED(config_, kSizeOverflow)) size_bytes = std::max<std::uint32_t>(size_bytes, 16);
    const Result<Ref> array = allocate(type.prototype(), words_for(size_bytes), false);
    if (array.ok()) memory_.length(array.value()) = length;
    return array;
  }

  [[gnu::always_inline]] Result<Ref> allocate_instance(const Header& prototype, std::size_t size_words) {
    return allocate(prototype, size_words, size_words <= Tlab::kSmallWords);
  }

  [[gnu::always_inline]] Result<Ref> allocate(const Header& prototype, std::size_t size_words, bool is_small) {
    Ref object;
    if (JMEM_NEARLY_ALWAYS(is_small ? tlab_.has_room_for_small() : tlab_.has_zeroed(size_words))) {
      object = tlab_.take(size_words);
      if (JMEM_PLANTED(config_, kWastefulBump) && size_words % 2 != 0 && !tlab_.unused().empty()) tlab_.take(1);
      Header& header = memory_.header(object);
      header = prototype;
      if (is_small) zero_small(reinterpret_cast<std::byte*>(&header + 1), size_words);
    } else {
      object = allocate_slow(size_words);
      if (object == kNull) return Error::kHeapSpace;
      memory_.header(object) = prototype;
    }
    return kHandlesBuilt && config_.use_handles ? new_handle(object) : object;
  }
  Ref new_handle(Ref object);
  void hand_back_handles();

  // In whole vector stores. What they write past the object lands in the unused part of the buffer.
  [[gnu::always_inline]] void zero_small(std::byte* fields, std::size_t size_words) const {
    constexpr std::size_t kVectorBytes = 16;
    constexpr std::size_t kFetchAheadBytes = 2 * kKiB;
    static_assert(sizeof(Header) + 2 * kVectorBytes == Tlab::kSmallWords * kWordBytes);
    if (JMEM_PLANTED(config_, kDirtySmall)) return;
    __builtin_prefetch(fields + kFetchAheadBytes);
    std::memset(fields, 0, kVectorBytes);
    if (size_words * kWordBytes > sizeof(Header) + kVectorBytes) std::memset(fields + kVectorBytes, 0, kVectorBytes);
  }

  // Zeroed memory, or null. The slow paths are noexcept because GCC keeps no value in a scratch register across a call
  // that may throw, however rare the call.
  Ref allocate_slow(std::size_t size_words) noexcept;
  Ref allocate_outside_tlab(std::size_t size_words);
  [[gnu::cold]] Error refuse_length(std::int32_t length) noexcept;
  bool refill_tlab(std::size_t size_words);
  void retire_tlab();
  void zero_eden(WordRange range);
  [[gnu::cold]] void stop_at_safepoint() noexcept;

  Tlab tlab_;
  LocalStack locals_;
  std::atomic<bool> stop_requested_ = false;
  bool in_safe_region_ = false;
  std::uint32_t hash_state_ = 0;
  const std::size_t large_object_words_;
  Runtime& runtime_;
  RuntimeParts& parts_;
  LockStack locks_;
  HandlePool::Batch handles_;
};

// Lets other threads collect while this one blocks: on a lock, a join, a read.
class SafeRegion {
 public:
  explicit SafeRegion(Thread& thread) : thread_(thread) { thread_.enter_safe_region(); }
  SafeRegion(const SafeRegion&) = delete;
  SafeRegion& operator=(const SafeRegion&) = delete;
  ~SafeRegion() { thread_.leave_safe_region(); }

 private:
  Thread& thread_;
};

}  // namespace jmem
