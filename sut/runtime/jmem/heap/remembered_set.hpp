// The addresses of slots in old and large objects that may refer to young ones.
//
// Invariant, over the sets of all threads and of the collector together: every such slot that does refer to a young
// object is listed. The write barrier relies on it to skip a slot that already held a young reference. A slot may be
// listed twice or no longer refer to a young object.
// Threading: owner only, and the collector at a safepoint.
#pragma once

#include <memory>
#include <span>

#include "jmem/object/ref.hpp"
#include "jmem/support/check.hpp"

namespace jmem {

class RememberedSet {
 public:
  RememberedSet() = default;
  RememberedSet(const RememberedSet&) = delete;
  RememberedSet& operator=(const RememberedSet&) = delete;

  void add(Ref* slot) {
    if (!JMEM_NEARLY_ALWAYS(top_ != end_)) make_room();
    *top_++ = slot;
  }

  std::span<Ref* const> slots() const { return {start_.get(), top_}; }
  void clear() { top_ = start_.get(); }
  void swap(RememberedSet& other) noexcept;

 private:
  // Drops duplicates before growing, so that the size follows the distinct slots and not the number of stores.
  void make_room() noexcept;

  // Not a vector, whose push_back is too long to be part of every barrier.
  std::unique_ptr<Ref*[]> start_;
  Ref** top_ = nullptr;
  Ref** end_ = nullptr;
};

}  // namespace jmem
