// The memory of one stack. Its addresses are reserved at once, so frames never move.
//
//   base            top_         end_                 base + limit
//     | frames ...   | free ...   | not yet paid for ... |
//
// Invariant: the budget is charged with exactly end_ - base. In a fixed stack, that is the limit.
// Threading: owner only.
#pragma once

#include <cstddef>
#include <memory>

#include "jmem/support/virtual_memory.hpp"
#include "jmem/threads/stack_budget.hpp"

namespace jmem {

class StackMemory {
 public:
  // What a growable stack starts with, and the unit in which it grows.
  static constexpr std::size_t kGrowthBytes = 4 * kKiB;

  // Null if the budget or the system has too little memory.
  static std::unique_ptr<StackMemory> create(StackBudget& budget, std::size_t limit_bytes, bool growable,
                                             ReservationPool* pool);

  StackMemory(const StackMemory&) = delete;
  StackMemory& operator=(const StackMemory&) = delete;
  ~StackMemory();

  std::byte* top() const { return top_; }

  // Moves the top up. Fails with kStackOverflow past the limit and with kStackGrowth past the budget.
  Error push(std::size_t size_bytes) {
    if (size_bytes > static_cast<std::size_t>(open_end_ - top_)) [[unlikely]] {
      if (const Error error = grow(size_bytes); error != Error::kNone) return error;
    }
    top_ += size_bytes;
    return Error::kNone;
  }
  void pop_to(std::byte* earlier_top) { top_ = earlier_top; }

  // A growable stack gives back what it does not use.
  void trim();

  std::size_t used_bytes() const { return top_ - memory_.base(); }
  std::size_t charged_bytes() const { return end_ - memory_.base(); }
  std::size_t limit_bytes() const { return limit_bytes_; }

  void verify() const;

 private:
  StackMemory(StackBudget& budget, VirtualMemory memory, std::size_t limit_bytes, std::size_t least_bytes);

  Error grow(std::size_t size_bytes);
  std::size_t charge_for(std::size_t size_bytes) const;

  VirtualMemory memory_;
  std::byte* top_;
  std::byte* open_end_;  // from top_ to end_. It follows the top a page at a time, so that touched_bytes_ is known.
  std::byte* end_;
  std::size_t touched_bytes_ = 0;
  StackBudget& budget_;
  const std::size_t limit_bytes_;
  const std::size_t least_bytes_;
};

}  // namespace jmem
