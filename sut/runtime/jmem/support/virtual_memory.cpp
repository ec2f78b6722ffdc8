#include "jmem/support/virtual_memory.hpp"

#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

namespace jmem {

Result<VirtualMemory, std::string> VirtualMemory::reserve(std::size_t size_bytes, ReservationPool* pool) {
  VirtualMemory memory;
  memory.size_bytes_ = size_bytes;
  if (pool != nullptr && size_bytes <= ReservationPool::kLargestBlockBytes) {
    memory.pool_ = pool;
    memory.size_bytes_ = size_bytes = std::bit_ceil(size_bytes);
    memory.base_ = pool->take(size_bytes);
    if (memory.base_ != nullptr) return memory;
  }
  void* base = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) {
    return fmt::format("could not reserve {} bytes of address space: {}", size_bytes,
                       std::generic_category().message(errno));
  }
  // Where huge pages are the system's default, the first touch of each part would clear 2 MiB.
  madvise(base, size_bytes, MADV_NOHUGEPAGE);
  memory.base_ = static_cast<std::byte*>(base);
  return memory;
}

VirtualMemory::VirtualMemory(VirtualMemory&& other) noexcept
    : base_(std::exchange(other.base_, nullptr)), size_bytes_(other.size_bytes_), pool_(other.pool_) {}

VirtualMemory::~VirtualMemory() {
  if (base_ == nullptr) return;
  if (is_pooled()) {
    pool_->keep({base_, size_bytes_});
  } else {
    munmap(base_, size_bytes_);
  }
}

void VirtualMemory::release(std::size_t offset_bytes, std::size_t size_bytes) {
  // The call is refused in a process that locked its memory. Callers still count on the zeros.
  if (is_pooled() || madvise(base_ + offset_bytes, size_bytes, MADV_DONTNEED) != 0) wipe(offset_bytes, size_bytes);
}

void VirtualMemory::wipe(std::size_t offset_bytes, std::size_t size_bytes) {
  std::memset(base_ + offset_bytes, 0, size_bytes);
}

void VirtualMemory::prefer_huge_pages(std::size_t offset_bytes, std::size_t size_bytes) {
  madvise(base_ + offset_bytes, size_bytes, MADV_HUGEPAGE);
}

}  // namespace jmem
