// A range of address space that reads as zeros. The kernel backs a page when it is first touched, so a reservation
// costs the same whatever its size.
#pragma once

#include <cstddef>
#include <string>

#include "jmem/support/error.hpp"
#include "jmem/support/reservation_pool.hpp"
#include "jmem/support/units.hpp"

namespace jmem {

class VirtualMemory {
 public:
  // A multiple of every page size in use. Whatever is reserved, released or advised on is a multiple of it.
  static constexpr std::size_t kGranuleBytes = 64 * kKiB;

  // With a pool, the range may come from it and go back to it. Its owner must then wipe() all that it wrote.
  static Result<VirtualMemory, std::string> reserve(std::size_t size_bytes, ReservationPool* pool = nullptr);

  VirtualMemory() = default;
  VirtualMemory(VirtualMemory&& other) noexcept;
  ~VirtualMemory();

  std::byte* base() const { return base_; }

  // The pages read as zeros again, and go back to the system unless they belong to a pool.
  void release(std::size_t offset_bytes, std::size_t size_bytes);

  bool is_pooled() const { return pool_ != nullptr; }
  // Zeroes the bytes, and keeps their pages.
  void wipe(std::size_t offset_bytes, std::size_t size_bytes);

  // A hint: pages touched from now on may be huge ones, which are faster to use but slow to touch first.
  void prefer_huge_pages(std::size_t offset_bytes, std::size_t size_bytes);

 private:
  std::byte* base_ = nullptr;
  std::size_t size_bytes_ = 0;
  ReservationPool* pool_ = nullptr;
};

}  // namespace jmem
