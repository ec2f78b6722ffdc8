// The spaces, and the memory behind them.
//
// Invariant: what the spaces hold, plus what they may hand out, is within the committed size. Between collections the
// reserve survivor space is empty, and every space but eden is a run of objects without gaps.
// Threading: as for Space.
#pragma once

#include <array>
#include <cstddef>

#include "jmem/heap/address_map.hpp"
#include "jmem/heap/sizing_policy.hpp"
#include "jmem/heap/space.hpp"
#include "jmem/heap/statistics.hpp"
#include "jmem/object/object_memory.hpp"

namespace jmem {

class Heap {
 public:
  Heap(const Config& resolved, const AddressMap& map, VirtualMemory reservation);

  const AddressMap& map() const { return map_; }
  template <typename Entry>
  Entry* table(WordRange range) const {
    return reinterpret_cast<Entry*>(reservation_.base() + range.start * kWordBytes);
  }
  ObjectMemory objects() const { return {reservation_.base(), table<Layout>(map_.layouts)}; }

  Space& large() { return large_; }
  Space& old() { return old_; }
  Space& eden() { return eden_; }
  Space& survivor() { return survivors_[survivor_index_]; }
  Space& reserve_survivor() { return survivors_[1 - survivor_index_]; }
  void swap_survivors() { survivor_index_ = 1 - survivor_index_; }

  // Where a new object of this size belongs.
  Space& space_for(std::size_t size_words) { return size_words >= large_object_words_ ? large_ : eden_; }
  SpaceKind space_of(Ref object) const;
  Ref young_start() const { return ref_at(map_.survivors[0].start); }

  std::size_t young_words() const { return eden_.used_words() + survivors_[survivor_index_].used_words(); }
  std::size_t used_words() const { return young_words() + old_.used_words() + large_.used_words(); }
  HeapUsage usage() const;

  SizingPolicy& policy() { return policy_; }

  // Calls `visit(Ref)` on each object of a space other than eden, dead ones included.
  template <typename Visit>
  void for_each_object(const Space& space, Visit visit) const {
    const WordRange used = space.used();
    for (std::size_t word = used.start; word < used.end; word += objects().size_words(ref_at(word))) {
      visit(ref_at(word));
    }
  }

  // Begins a pause: the spaces hand out nothing more.
  void close();

  // Ends a pause. Allocates the request if there is one and it fits the committed size, and then shares out the rest.
  // The memory is not yet zeroed.
  WordRange reopen(std::size_t request_words);

  // Returns the pages that a deep trace touched to the system.
  void release_work_stack();

  void verify() const;

 private:
  std::size_t footprint_words() const;
  void release_excess();
  void use_huge_pages_once_busy();

  const AddressMap map_;
  VirtualMemory reservation_;
  const std::size_t large_object_words_;
  SizingPolicy policy_;
  Space large_;
  Space old_;
  Space eden_;
  std::array<Space, 2> survivors_;
  unsigned survivor_index_ = 0;
  std::size_t handed_out_words_ = 0;
  bool uses_huge_pages_ = false;
};

}  // namespace jmem
