#include "jmem/direct/direct_memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

// Buffers are small on the heap, so eden alone would let dead ones take the whole limit. A young collection is run for
// them once their new bytes reach this many, and this multiple of the heap bytes that it might have to copy.
constexpr std::size_t kLeastBytesBetweenCollections = kMiB;
constexpr std::size_t kDirectBytesPerYoungByte = 4;

}  // namespace

DirectMemory::~DirectMemory() {
  for (const auto* owners : {&young_, &old_}) {
    for (const Owner& owner : *owners) pool_.give_back(owner.block, owner.size_bytes);
  }
}

std::byte* DirectMemory::allocate(Thread& thread, const Local& owner, std::uint32_t size_bytes) {
  std::call_once(joined_collections_, [&] { thread.runtime().add_participant(*this); });
  if (std::byte* block = try_allocate(thread, owner, size_bytes, true)) return block;
  if (JMEM_PLANTED(config_, kDirectWithoutCollection)) return try_allocate(thread, owner, size_bytes, false);

  thread.collect(CollectionKind::kYoung);
  if (std::byte* block = try_allocate(thread, owner, size_bytes, false)) return block;
  for (bool cleared_soft = false;;) {
    thread.collect(CollectionKind::kFull);
    if (std::byte* block = try_allocate(thread, owner, size_bytes, false)) return block;
    // If the collection made room and the limit refuses all the same, other threads were quicker.
    if (fits(used_after_collection_bytes_, size_bytes) && !fits(usage().used_bytes, size_bytes)) continue;
    if (std::exchange(cleared_soft, true) || !thread.clear_soft_references()) break;
  }
  if (JMEM_PLANTED(config_, kRefusalLeaks)) used_bytes_ += size_bytes;
  return nullptr;
}

std::byte* DirectMemory::try_allocate(Thread& thread, Ref owner, std::uint32_t size_bytes, bool may_defer) {
  std::unique_lock lock(mutex_);
  if (!fits(used_bytes_, size_bytes)) return nullptr;
  std::byte* const reused = pool_.reuse(size_bytes);
  if (reused == nullptr && may_defer && is_young_collection_due_locked(thread, size_bytes)) return nullptr;
  std::byte* const block = reused != nullptr ? reused : BlockPool::allocate(size_bytes);
  if (block == nullptr) return nullptr;
  young_.push_back({owner, size_bytes, block});
  used_bytes_ += size_bytes;
  lock.unlock();

  if (reused == nullptr) return block;
  std::memset(block, 0, JMEM_PLANTED(config_, kDirtyDirectTail) ? size_bytes / 8 * 8 : size_bytes);
  return block;
}

bool DirectMemory::is_young_collection_due_locked(Thread& thread, std::size_t size_bytes) const {
  const std::size_t young_heap_bytes = thread.runtime().parts().heap.young_words() * kWordBytes;
  const std::size_t new_bytes = used_bytes_ - used_after_collection_bytes_;
  // Waiting for as many bytes as survived last time lets buffers die before they are promoted.
  return new_bytes > 0 &&
         new_bytes + size_bytes > std::max({kLeastBytesBetweenCollections, kDirectBytesPerYoungByte * young_heap_bytes,
                                            young_after_collection_bytes_});
}

bool DirectMemory::fits(std::size_t used_bytes, std::size_t size_bytes) const {
  if (JMEM_PLANTED(config_, kDirectLimitLate)) return used_bytes < config_.direct_limit_bytes();
  return used_bytes + size_bytes <= config_.direct_limit_bytes();
}

DirectUsage DirectMemory::usage() {
  const std::lock_guard lock(mutex_);
  return {young_.size() + old_.size(), used_bytes_, config_.direct_limit_bytes(), pool_.idle_bytes(), staged_bytes_};
}

void DirectMemory::visit_weak_roots(SlotVisitor& visitor) {
  // What was not wanted again between two collections is unlikely to be.
  pool_.trim();
  const auto release_if_dead = [&](Owner& owner) {
    visitor.visit(owner.buffer);
    if (owner.buffer != kNull) return false;
    pool_.give_back(owner.block, owner.size_bytes);
    used_bytes_ -= owner.size_bytes;
    return true;
  };
  const auto keep_unless = [](std::vector<Owner>& owners, auto is_gone) {
    auto kept = owners.begin();
    for (Owner& owner : owners) {
      if (!is_gone(owner)) *kept++ = owner;
    }
    owners.erase(kept, owners.end());
  };

  if (visitor.kind() == CollectionKind::kFull && !JMEM_PLANTED(config_, kOldBuffersKept)) {
    keep_unless(old_, release_if_dead);
  }
  young_after_collection_bytes_ = 0;
  keep_unless(young_, [&](Owner& owner) {
    if (release_if_dead(owner)) return true;
    if (visitor.is_young(owner.buffer)) {
      young_after_collection_bytes_ += owner.size_bytes;
      return false;
    }
    old_.push_back(owner);
    return true;
  });
  used_after_collection_bytes_ = used_bytes_;
}

void DirectMemory::verify() const {
  std::size_t owned_bytes = 0;
  for (const auto* owners : {&young_, &old_}) {
    for (const Owner& owner : *owners) owned_bytes += owner.size_bytes;
  }
  JMEM_CHECK(owned_bytes == used_bytes_ && used_bytes_ <= config_.direct_limit_bytes(),
             "direct buffers own {} bytes, the counter says {}, and the limit is {}", owned_bytes, used_bytes_,
             config_.direct_limit_bytes());
  pool_.verify();
}

}  // namespace jmem
