#pragma once

#include <cstddef>

namespace jmem {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

// The unit of allocation and the alignment of every object.
inline constexpr std::size_t kWordBytes = 8;

// `alignment` is a power of two.
constexpr std::size_t align_up(std::size_t value, std::size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

constexpr std::size_t words_for(std::size_t size_bytes) { return (size_bytes + kWordBytes - 1) / kWordBytes; }

constexpr std::size_t saturating_sub(std::size_t from, std::size_t amount) { return from > amount ? from - amount : 0; }

}  // namespace jmem
