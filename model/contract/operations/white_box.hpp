// Operations that show the inside of a memory manager. Addresses are in bytes, from any origin.
//
// An *epoch* is two values: how many young and how many full collections have run. Nothing moves within one.
// A *range* is two addresses, of which the second is past the end.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

enum class Space : std::uint8_t { eden, first_survivor, second_survivor, old, large };

// Inapplicable to null and to the foreign type. Observes the epoch; the object's address, size and Space; the reference
// as it is stored, which is the address unless it is a handle; and from the header the age, the identity hash or 0, the
// type's code and the length or 0. Its first `max_references` reference fields or elements follow, as they are stored.
struct Locate {
  static constexpr std::string_view name = "locate";
  static constexpr CapabilitySet needs{Capability::white_box};
  static constexpr int max_references = 16;
  Slot object;
};

// `new` or `new_array`, watched. Observes the new reference; the object's address, size and Space; and the allocator
// before and after, each time as the epoch, the number of threads, the unused range of this thread's buffer, and the
// tops of eden and of the large-object space.
struct WatchAllocation {
  static constexpr std::string_view name = "watch_allocation";
  static constexpr CapabilitySet needs{Capability::white_box, Capability::bump_allocation};
  Slot to;
  AnyType type;
  Count length;
};

// Starts threads that each create up to `count` arrays long[length] at the same time, keep none, and then wait.
// Observes for each thread the number of its arrays, and for each of those the epoch, its range, and 1 if it came from
// the thread's buffer. Then twice, before and after a young collection: the epoch, and the unused range of each
// thread's buffer.
struct RaceAllocations {
  static constexpr std::string_view name = "race_allocations";
  static constexpr CapabilitySet needs{Capability::white_box};
  Number<1, 8> threads;
  Count length;
  Number<0, 4096> count;
};

// Observes the epoch, the range of the swept space, the sum of the sizes of the objects in it, the number of its free
// blocks, and the range of each.
struct ReadFreeLists {
  static constexpr std::string_view name = "read_free_lists";
  static constexpr CapabilitySet needs{Capability::white_box, Capability::free_lists};
};

using WhiteBoxOperations = OperationList<Locate, WatchAllocation, RaceAllocations, ReadFreeLists>;

}  // namespace jmemcheck::op
