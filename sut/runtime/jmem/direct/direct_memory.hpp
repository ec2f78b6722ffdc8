// The native memory behind direct buffers: who owns each block, and how much of the limit is taken. A block is released
// in the pause that finds its owner dead.
//
// Invariant: `used_bytes_` is the sum of the owners' capacities, and at most the limit. Every owner in `old_` is old.
// Threading: running threads change it under the mutex, whose holder never polls.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "jmem/direct/block_pool.hpp"
#include "jmem/direct/direct_usage.hpp"
#include "jmem/gc/participant.hpp"
#include "jmem/runtime/config.hpp"

namespace jmem {

class Local;
class Thread;

class DirectMemory final : private CollectionParticipant {
 public:
  explicit DirectMemory(const Config& resolved) : config_(resolved) {}
  DirectMemory(const DirectMemory&) = delete;
  DirectMemory& operator=(const DirectMemory&) = delete;
  ~DirectMemory();

  // Zeroed bytes that last as long as the owner. Null if they did not fit after a full collection with soft references
  // cleared. `size_bytes` is above 0.
  std::byte* allocate(Thread& thread, const Local& owner, std::uint32_t size_bytes);

  // The caller is attached and outside a safe region.
  DirectUsage usage();
  void note_staged(std::size_t size_bytes) { staged_bytes_ += size_bytes; }

 private:
  struct Owner {
    Ref buffer;
    std::uint32_t size_bytes;
    std::byte* block;
  };

  std::byte* try_allocate(Thread& thread, Ref owner, std::uint32_t size_bytes, bool may_defer);
  bool is_young_collection_due_locked(Thread& thread, std::size_t size_bytes) const;
  bool fits(std::size_t used_bytes, std::size_t size_bytes) const;

  void visit_weak_roots(SlotVisitor& visitor) override;
  void verify() const override;

  const Config& config_;
  std::once_flag joined_collections_;
  std::mutex mutex_;
  BlockPool pool_;
  std::vector<Owner> young_;
  std::vector<Owner> old_;
  std::size_t used_bytes_ = 0;
  std::atomic<std::size_t> staged_bytes_ = 0;
  // These two change only in pauses.
  std::size_t used_after_collection_bytes_ = 0;
  std::size_t young_after_collection_bytes_ = 0;
};

}  // namespace jmem
