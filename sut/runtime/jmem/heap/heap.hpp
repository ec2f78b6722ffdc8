// The spaces, and the memory behind them.
//
// Invariant: what the spaces hold, plus what they may hand out, is within the committed size. Between collections the
// reserve survivor space is empty, and every space but eden is a run of objects and free blocks without gaps. Only a
// swept old space has free blocks, and they do not count as held.
// Threading: as for Space.
#pragma once

#include <array>
#include <cstddef>

#include "jmem/heap/address_map.hpp"
#include "jmem/heap/free_list.hpp"
#include "jmem/heap/handle_pool.hpp"
#include "jmem/heap/sizing_policy.hpp"
#include "jmem/heap/space.hpp"
#include "jmem/heap/statistics.hpp"
#include "jmem/object/object_memory.hpp"

namespace jmem {

class Heap {
 public:
  Heap(const Config& resolved, const AddressMap& map, VirtualMemory reservation);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  const AddressMap& map() const { return map_; }
  template <typename Entry>
  Entry* table(WordRange range) const {
    return reinterpret_cast<Entry*>(reservation_.base() + range.start * kWordBytes);
  }
  ObjectMemory objects() const {
    return {reservation_.base(), table<Layout>(map_.layouts), table<Ref>(map_.handles), first_handle_};
  }

  Space& large() { return large_; }
  Space& old() { return old_; }
  Space& eden() { return eden_; }
  Space& survivor() { return survivors_[survivor_index_]; }
  Space& reserve_survivor() { return survivors_[1 - survivor_index_]; }
  void swap_survivors() { survivor_index_ = 1 - survivor_index_; }

  FreeList& free_list() { return free_list_; }
  HandlePool& handles() { return handles_; }
  bool uses_handles() const { return kHandlesBuilt && !map_.handles.empty(); }

  // Whether an old space that ends at this word may lack the addresses for a promotion, which takes free blocks.
  bool is_too_fragmented(std::size_t old_top) const { return old_top - map_.old.start > max_words(); }
  // Gives a gap between old objects to the free list, and its pages back to the system if they are many.
  void free_old(WordRange gap);

  // Where a new object of this size belongs.
  Space& space_for(std::size_t size_words) { return size_words >= large_object_words_ ? large_ : eden_; }
  bool passes_large_limit(std::size_t request_words) const;
  SpaceKind space_of(Ref object) const;
  Ref young_start() const { return ref_at(map_.survivors[0].start); }

  std::size_t young_words() const { return eden_.used_words() + survivors_[survivor_index_].used_words(); }
  std::size_t old_words() const { return old_.used_words() - free_list_.free_words(); }
  std::size_t used_words() const { return young_words() + old_words() + large_.used_words(); }
  HeapUsage usage() const;

  SizingPolicy& policy() { return policy_; }

  // Calls `visit(Ref)` on each object of a space other than eden, dead ones included.
  template <typename Visit>
  void for_each_object(const Space& space, Visit visit) const {
    const WordRange used = space.used();
    for (std::size_t word = used.start; word < used.end;) {
      const std::size_t free_words = &space == &old_ ? free_list_.block_words_at(word) : 0;
      if (free_words == 0) visit(ref_at(word));
      word += free_words != 0 ? free_words : objects().size_words(ref_at(word));
    }
  }

  // Begins a pause: the spaces hand out nothing more.
  void close();

  // Ends a pause. Allocates the request if there is one and it fits the committed size, and then shares out the rest.
  // The memory is not yet zeroed.
  WordRange reopen(std::size_t request_words);

  // Returns the pages of the empty survivor spaces, and those that a deep trace touched, to the system. It does so only
  // after a collection beside which touching them again costs little.
  void release_after_full_collection();

  void verify() const;

 private:
  std::size_t max_words() const { return map_.large.size_words(); }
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
  FreeList free_list_;
  const std::size_t first_handle_;
  HandlePool handles_;
  unsigned survivor_index_ = 0;
  std::size_t handed_out_words_ = 0;
  bool uses_huge_pages_ = false;
};

}  // namespace jmem
