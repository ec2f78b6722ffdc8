// Where an item waits between being prefetched and being used, so that many cache misses overlap.
#pragma once

#include <array>
#include <cstddef>

namespace jmem {

template <typename Item>
class PrefetchQueue {
 public:
  bool empty() const { return entered_ == left_; }
  bool full() const { return entered_ - left_ == kLength; }
  void push(Item item) { items_[entered_++ % kLength] = item; }
  Item pop() { return items_[left_++ % kLength]; }

 private:
  static constexpr std::size_t kLength = 32;

  std::array<Item, kLength> items_;
  std::size_t entered_ = 0;
  std::size_t left_ = 0;
};

}  // namespace jmem
