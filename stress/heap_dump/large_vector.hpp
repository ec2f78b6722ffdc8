// A vector with an entry for each object or reference of a dump.
//
// The analysis jumps about in arrays of hundreds of megabytes. Huge pages spare it most of the misses in address
// translation, and most page faults. A mapping of its own also goes back to the system the moment it is freed.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace jmemcheck::heap_dump {

template <class T>
struct HugePageAllocator {
  using value_type = T;

  static constexpr std::size_t least_mapped_count = (std::size_t{2} << 20) / sizeof(T);

  T* allocate(std::size_t count) {
    if (count < least_mapped_count) return std::allocator<T>().allocate(count);
    void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) {
    if (count < least_mapped_count) {
      std::allocator<T>().deallocate(memory, count);
    } else {
      munmap(memory, count * sizeof(T));
    }
  }

  bool operator==(const HugePageAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace jmemcheck::heap_dump
