#include "jmem/heap/space.hpp"

#include <cstring>

namespace jmem {

void Space::set_top(std::size_t top) {
  const std::size_t old_top = top_.load();
  if (kCheckedBuild && top < old_top) {
    std::memset(memory_.base() + top * kWordBytes, kPoison, (old_top - top) * kWordBytes);
  }
  dirty_end_ = std::max({dirty_end_, old_top, top});
  highest_top_ = std::max(highest_top_, dirty_end_);
  top_.store(top, std::memory_order_relaxed);
  end_ = top;
}

void Space::release_unused(std::size_t most_words) {
  constexpr std::size_t kGranuleWords = VirtualMemory::kGranuleBytes / kWordBytes;
  const std::size_t from = align_up(std::max(end_, saturating_sub(dirty_end_, most_words)), kGranuleWords);
  if (from >= dirty_end_) return;
  memory_.release(from * kWordBytes, (align_up(dirty_end_, kGranuleWords) - from) * kWordBytes);
  dirty_end_ = from;
}

void Space::verify(const char* name) const {
  const std::size_t top = top_.load();
  JMEM_CHECK(reserved_.start <= top && top <= end_ && end_ <= reserved_.end,
             "the {} space has start {}, top {}, end {} and limit {}", name, reserved_.start, top, end_, reserved_.end);
}

}  // namespace jmem
