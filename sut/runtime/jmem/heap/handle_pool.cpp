#include "jmem/heap/handle_pool.hpp"

#include "jmem/support/check.hpp"

namespace jmem {

Ref HandlePool::add(Ref object) {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) free_.push_back(highest_count_++);
  const std::uint32_t index = free_.back();
  free_.pop_back();
  recent_.push_back(index);
  entries_[index] = object;
  return ref_at(first_handle_ + index);
}

void HandlePool::verify(Ref young_start) const {
  std::vector<bool> is_listed(highest_count_);
  for (const std::vector<std::uint32_t>* list : {&free_, &recent_}) {
    for (const std::uint32_t index : *list) {
      JMEM_CHECK(index < highest_count_ && !is_listed[index], "handle {} is listed twice, or was never made", index);
      JMEM_CHECK((entries_[index] == kNull) == (list == &free_), "handle {} is in the wrong list", index);
      is_listed[index] = true;
    }
  }
  for (std::uint32_t index = 0; index < highest_count_; ++index) {
    JMEM_CHECK(is_listed[index] || (entries_[index] != kNull && entries_[index] < young_start),
               "handle {} is free or young, and in no list", index);
  }
}

}  // namespace jmem
