// The memory that thread stacks may take together. Threading: any thread.
#pragma once

#include <atomic>
#include <cstddef>

#include "jmem/support/check.hpp"

namespace jmem {

class StackBudget {
 public:
  explicit StackBudget(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  std::size_t used_bytes() const { return used_bytes_.load(); }

  // False, with nothing taken, if that would pass the limit.
  [[nodiscard]] bool take(std::size_t size_bytes) {
    std::size_t used = used_bytes_.load();
    do {
      if (size_bytes > limit_bytes_ - used) return false;
    } while (!used_bytes_.compare_exchange_weak(used, used + size_bytes));
    return true;
  }

  void give_back(std::size_t size_bytes) {
    const std::size_t used = used_bytes_.fetch_sub(size_bytes);
    JMEM_CHECK(used >= size_bytes, "{} bytes of stack were given back, but only {} taken", size_bytes, used);
  }

 private:
  const std::size_t limit_bytes_;
  std::atomic<std::size_t> used_bytes_ = 0;
};

}  // namespace jmem
