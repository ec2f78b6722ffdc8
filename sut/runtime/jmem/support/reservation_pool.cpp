#include "jmem/support/reservation_pool.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace jmem {

ReservationPool::~ReservationPool() {
  for (const std::span<std::byte> block : blocks_) munmap(block.data(), block.size());
}

std::size_t ReservationPool::kept_bytes() const {
  const std::lock_guard lock(mutex_);
  return kept_bytes_;
}

std::byte* ReservationPool::take(std::size_t size_bytes) {
  const std::lock_guard lock(mutex_);
  // The newest is the likeliest to be in the cache.
  const auto found =
      std::find_if(blocks_.rbegin(), blocks_.rend(), [&](auto each) { return each.size() == size_bytes; });
  if (found == blocks_.rend()) return nullptr;
  std::byte* const base = found->data();
  blocks_.erase(std::next(found).base());
  kept_bytes_ -= size_bytes;
  return base;
}

void ReservationPool::keep(std::span<std::byte> block) {
  const std::lock_guard lock(mutex_);
  blocks_.push_back(block);
  for (kept_bytes_ += block.size(); kept_bytes_ > kMostKeptBytes; blocks_.erase(blocks_.begin())) {
    munmap(blocks_.front().data(), blocks_.front().size());
    kept_bytes_ -= blocks_.front().size();
  }
}

}  // namespace jmem
