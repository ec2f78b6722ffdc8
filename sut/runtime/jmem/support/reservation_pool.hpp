// Keeps the address space of ended runtimes and stacks for later ones, with its pages still backed. That spares a
// process which makes many small runtimes its page faults, which otherwise take longer than the work in them.
//
// Invariant: every kept block reads as zeros, and its size is a power of two.
// Threading: any thread. The pool outlives every runtime that is given it.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "jmem/support/units.hpp"

namespace jmem {

class ReservationPool {
 public:
  // Larger reservations gain little and would hold much. A runtime with a heap of 8 MiB still fits.
  static constexpr std::size_t kLargestBlockBytes = 64 * kMiB;
  static constexpr std::size_t kMostKeptBytes = 512 * kMiB;

  ReservationPool() = default;
  ReservationPool(const ReservationPool&) = delete;
  ReservationPool& operator=(const ReservationPool&) = delete;
  ~ReservationPool();

  std::size_t kept_bytes() const;

 private:
  friend class VirtualMemory;

  // Null if no block of that size is kept.
  std::byte* take(std::size_t size_bytes);
  // Unmaps the oldest blocks if the pool is then too full.
  void keep(std::span<std::byte> block);

  mutable std::mutex mutex_;
  std::vector<std::span<std::byte>> blocks_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace jmem
