// A range of address space that reads as zeros. The kernel backs a page when it is first touched, so a reservation
// costs the same whatever its size.
#pragma once

#include <cstddef>
#include <string>

#include "jmem/support/error.hpp"
#include "jmem/support/units.hpp"

namespace jmem {

class VirtualMemory {
 public:
  // A multiple of every page size in use. Offsets and sizes given to this class are multiples of it.
  static constexpr std::size_t kGranuleBytes = 64 * kKiB;

  static Result<VirtualMemory, std::string> reserve(std::size_t size_bytes);

  VirtualMemory() = default;
  VirtualMemory(VirtualMemory&& other) noexcept;
  ~VirtualMemory();

  std::byte* base() const { return base_; }

  // Gives the pages back to the system. They read as zeros again.
  void release(std::size_t offset_bytes, std::size_t size_bytes);

  // A hint: pages touched from now on may be huge ones, which are faster to use but slow to touch first.
  void prefer_huge_pages(std::size_t offset_bytes, std::size_t size_bytes);

 private:
  std::byte* base_ = nullptr;
  std::size_t size_bytes_ = 0;
};

}  // namespace jmem
