// The addresses of slots in old and large objects that may refer to young ones.
//
// Invariant, over the sets of all threads and of the collector together: every such slot that does refer to a young
// object is listed. The write barrier relies on it to skip a slot that already held a young reference. A slot may be
// listed twice or no longer refer to a young object.
// Threading: owner only, and the collector at a safepoint.
#pragma once

#include <span>
#include <vector>

#include "jmem/object/ref.hpp"

namespace jmem {

class RememberedSet {
 public:
  void add(Ref* slot) {
    if (slots_.size() == slots_.capacity()) [[unlikely]] {
      make_room();
    }
    slots_.push_back(slot);
  }

  std::span<Ref* const> slots() const { return slots_; }
  void clear() { slots_.clear(); }

 private:
  // Drops duplicates before growing, so that the size follows the distinct slots and not the number of stores.
  void make_room();

  std::vector<Ref*> slots_;
};

}  // namespace jmem
