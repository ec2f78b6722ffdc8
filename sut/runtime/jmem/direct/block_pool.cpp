#include "jmem/direct/block_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "jmem/heap/space.hpp"

namespace jmem {
namespace {

// List 0 has blocks of 32 bytes, and those after it of 40, 48, 56, 64, 80 and so on.
constexpr std::size_t block_bytes_of(std::size_t list) { return (4 + list % 4) << (3 + list / 4); }

constexpr std::size_t list_for(std::size_t size_bytes) {
  if (size_bytes <= block_bytes_of(0)) return 0;
  const std::size_t shift = std::bit_width(size_bytes - 1) - 3;
  return 4 * (shift - 3) + ((size_bytes - 1) >> shift) - 3;
}

}  // namespace

std::byte* BlockPool::allocate(std::size_t size_bytes) {
  static_assert(list_for(kLargestPooledBytes) + 1 == std::tuple_size_v<decltype(lists_)>);
  const bool is_pooled = size_bytes <= kLargestPooledBytes;
  return static_cast<std::byte*>(std::calloc(is_pooled ? block_bytes_of(list_for(size_bytes)) : size_bytes, 1));
}

bool BlockPool::can_reuse(std::size_t size_bytes) const {
  return size_bytes <= kLargestPooledBytes && lists_[list_for(size_bytes)] != nullptr;
}

std::byte* BlockPool::reuse(std::size_t size_bytes) {
  if (!can_reuse(size_bytes)) return nullptr;
  const std::size_t list = list_for(size_bytes);
  idle_bytes_ -= block_bytes_of(list);
  return reinterpret_cast<std::byte*>(std::exchange(lists_[list], lists_[list]->next));
}

void BlockPool::give_back(std::byte* block, std::size_t size_bytes) {
  const std::size_t list = list_for(size_bytes);
  if (size_bytes > kLargestPooledBytes || idle_bytes_ + block_bytes_of(list) > kMostIdleBytes) {
    std::free(block);
    return;
  }
  if (kCheckedBuild) std::memset(block, Space::kPoison, size_bytes);
  lists_[list] = new (block) Idle{lists_[list]};
  idle_bytes_ += block_bytes_of(list);
}

void BlockPool::trim() {
  if (std::exchange(idle_bytes_, 0) == 0) return;
  for (Idle*& first : lists_) {
    while (first != nullptr) std::free(std::exchange(first, first->next));
  }
}

void BlockPool::verify() const {
  std::size_t listed_bytes = 0;
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    for (const Idle* block = lists_[list]; block != nullptr; block = block->next) listed_bytes += block_bytes_of(list);
  }
  JMEM_CHECK(listed_bytes == idle_bytes_ && idle_bytes_ <= kMostIdleBytes,
             "idle blocks total {} bytes, and the counter says {}", listed_bytes, idle_bytes_);
}

}  // namespace jmem
