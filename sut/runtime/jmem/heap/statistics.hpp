// What the heap tells about itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace jmem {

enum class SpaceKind : std::uint8_t { kEden, kSurvivor, kOld, kLarge };

enum class CollectionKind : std::uint8_t { kYoung, kFull };

// used_bytes() <= committed_bytes <= max_bytes. Eden counts allocation buffers whole; after a full collection the
// figures are exactly the size of the live objects.
struct HeapUsage {
  std::size_t eden_bytes = 0;
  std::size_t survivor_bytes = 0;
  std::size_t old_bytes = 0;
  std::size_t large_bytes = 0;
  std::size_t committed_bytes = 0;
  std::size_t max_bytes = 0;

  std::size_t used_bytes() const { return eden_bytes + survivor_bytes + old_bytes + large_bytes; }
};

struct CollectionCounts {
  std::uint64_t young = 0;
  std::uint64_t full = 0;
  std::chrono::nanoseconds total_pause{};
  std::chrono::nanoseconds longest_pause{};
};

}  // namespace jmem
