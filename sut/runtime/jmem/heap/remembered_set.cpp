#include "jmem/heap/remembered_set.hpp"

#include <algorithm>

namespace jmem {

void RememberedSet::make_room() {
  constexpr std::size_t kFewSlots = 1 << 16;
  if (slots_.size() >= kFewSlots) {
    std::sort(slots_.begin(), slots_.end());
    slots_.erase(std::unique(slots_.begin(), slots_.end()), slots_.end());
  }
  slots_.reserve(std::max<std::size_t>(4 * slots_.size(), 64));
}

}  // namespace jmem
