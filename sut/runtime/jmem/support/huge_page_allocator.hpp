// For a table that is read at random. Once it is large, it asks for huge pages, which spare each read a page walk.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

#include "jmem/support/units.hpp"

namespace jmem {

template <typename T>
struct HugePageAllocator {
  using value_type = T;

  T* allocate(std::size_t count) {
    const std::size_t size_bytes = count * sizeof(T);
    void* const memory = operator new(size_bytes, alignment_for(count));
    if (size_bytes >= kHugePageBytes) madvise(memory, size_bytes, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) { operator delete(memory, alignment_for(count)); }

  bool operator==(const HugePageAllocator&) const = default;

 private:
  static constexpr std::size_t kHugePageBytes = 2 * kMiB;

  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{count * sizeof(T) >= kHugePageBytes ? kHugePageBytes : alignof(std::max_align_t)};
  }
};

}  // namespace jmem
