// Zeroed blocks of native memory. Freed ones wait in lists by size, newest first, so that a program that keeps
// replacing its buffers reuses memory that is still in the cache. There are four sizes to each doubling.
//
// Invariant: the waiting blocks total at most kMostIdleBytes.
// Threading: none of its own.
#pragma once

#include <array>
#include <cstddef>

#include "jmem/support/units.hpp"

namespace jmem {

class BlockPool {
 public:
  static constexpr std::size_t kLargestPooledBytes = 4 * kMiB;
  static constexpr std::size_t kMostIdleBytes = 16 * kMiB;

  BlockPool() = default;
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() { trim(); }

  // A new, zeroed block that give_back() accepts, or null if the system has no memory. Needs no lock.
  static std::byte* allocate(std::size_t size_bytes);
  // A waiting block, which is not zeroed, or null.
  std::byte* reuse(std::size_t size_bytes);
  bool can_reuse(std::size_t size_bytes) const;
  // Takes the size that the block was asked for.
  void give_back(std::byte* block, std::size_t size_bytes);

  // Frees the waiting blocks.
  void trim();
  std::size_t idle_bytes() const { return idle_bytes_; }
  void verify() const;

 private:
  struct Idle {
    Idle* next;
  };

  std::array<Idle*, 69> lists_{};
  std::size_t idle_bytes_ = 0;
};

}  // namespace jmem
