#include "jmem/heap/handle_pool.hpp"

#include <algorithm>

#include "jmem/support/check.hpp"

namespace jmem {

void HandlePool::renew(Batch& batch, std::size_t wanted) {
  const std::lock_guard lock(mutex_);
  const std::uint32_t* const first = batch.indices.data();
  recent_.insert(recent_.end(), first, first + batch.used);
  free_.insert(free_.end(), first + batch.used, first + batch.taken);
  batch.used = 0;
  batch.taken = std::min(wanted, batch.indices.size());
  while (free_.size() < batch.taken) free_.push_back(highest_count_++);
  const std::size_t left = free_.size() - batch.taken;
  std::copy_n(free_.data() + left, batch.taken, batch.indices.data());
  free_.resize(left);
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
