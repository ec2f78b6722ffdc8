// Copies an object for a collector. Sizes vary from one object to the next, so a copy of exact size mispredicts its
// branches, and that costs more than copying too much does.
#pragma once

#include <cstring>

#include "jmem/heap/address_map.hpp"

namespace jmem {

inline constexpr std::size_t kLooseCopyWords = AddressMap::kGapBytes / kWordBytes;

// May read and write up to kLooseCopyWords, whatever the size, so the two addresses must be that far apart.
[[gnu::always_inline]] inline void copy_loosely(std::byte* to, const std::byte* from, std::size_t size_words) {
  constexpr std::size_t kSmallWords = 4;
  if (size_words <= kSmallWords) {
    std::memcpy(to, from, kSmallWords * kWordBytes);
  } else if (size_words <= kLooseCopyWords) {
    std::memcpy(to, from, kLooseCopyWords * kWordBytes);
  } else {
    std::memmove(to, from, size_words * kWordBytes);
  }
}

}  // namespace jmem
