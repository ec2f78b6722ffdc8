#include "jmem/stack/stack_memory.hpp"

#include <algorithm>
#include <utility>

namespace jmem {

std::unique_ptr<StackMemory> StackMemory::create(StackBudget& budget, std::size_t limit_bytes, bool growable,
                                                 ReservationPool* pool) {
  const std::size_t least_bytes = growable ? std::min(kGrowthBytes, limit_bytes) : limit_bytes;
  auto memory = VirtualMemory::reserve(align_up(limit_bytes, VirtualMemory::kGranuleBytes), pool);
  if (!memory.ok() || !budget.take(least_bytes)) return nullptr;
  return std::unique_ptr<StackMemory>(new StackMemory(budget, std::move(memory).value(), limit_bytes, least_bytes));
}

StackMemory::StackMemory(StackBudget& budget, VirtualMemory memory, std::size_t limit_bytes, std::size_t least_bytes)
    : memory_(std::move(memory)),
      top_(memory_.base()),
      open_end_(top_),
      end_(top_ + least_bytes),
      budget_(budget),
      limit_bytes_(limit_bytes),
      least_bytes_(least_bytes) {}

StackMemory::~StackMemory() {
  budget_.give_back(charged_bytes());
  if (memory_.is_pooled()) memory_.wipe(0, touched_bytes_);
}

std::size_t StackMemory::charge_for(std::size_t size_bytes) const {
  return std::clamp(align_up(size_bytes, kGrowthBytes), least_bytes_, limit_bytes_);
}

Error StackMemory::grow(std::size_t size_bytes) {
  if (size_bytes > limit_bytes_ - used_bytes()) return Error::kStackOverflow;
  const std::size_t open_bytes = std::min(align_up(used_bytes() + size_bytes, kGrowthBytes), limit_bytes_);
  const std::size_t more_bytes = saturating_sub(charge_for(open_bytes), charged_bytes());
  if (more_bytes > 0 && !budget_.take(more_bytes)) return Error::kStackGrowth;
  end_ += more_bytes;
  open_end_ = memory_.base() + open_bytes;
  touched_bytes_ = std::max(touched_bytes_, open_bytes);
  return Error::kNone;
}

void StackMemory::trim() {
  const std::size_t kept_bytes = charge_for(used_bytes());
  if (kept_bytes == charged_bytes()) return;
  const std::size_t from = align_up(kept_bytes, VirtualMemory::kGranuleBytes);
  const std::size_t to = align_up(charged_bytes(), VirtualMemory::kGranuleBytes);
  if (from < to) memory_.release(from, to - from);
  budget_.give_back(charged_bytes() - kept_bytes);
  end_ = memory_.base() + kept_bytes;
  open_end_ = std::min(open_end_, end_);
}

void StackMemory::verify() const {
  JMEM_CHECK(used_bytes() <= charged_bytes() && least_bytes_ <= charged_bytes() && charged_bytes() <= limit_bytes_,
             "a stack uses {} bytes and has paid for {}, which must be from {} to {}", used_bytes(), charged_bytes(),
             least_bytes_, limit_bytes_);
  JMEM_CHECK(charged_bytes() <= budget_.used_bytes(), "a stack has paid for {} bytes, but the budget knows of {}",
             charged_bytes(), budget_.used_bytes());
}

}  // namespace jmem
