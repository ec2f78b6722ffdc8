// Operations on the heap as a whole: collection, garbage and exhaustion.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// Brings about the cheapest collection that the target has: on request, or by allocating garbage until one happens.
// Always ends `ok`; the observation's `collected` flag says whether it worked.
struct CollectYoung {
  static constexpr std::string_view name = "collect_young";
  static constexpr CapabilitySet needs{Capability::objects};
};

// System.gc. Always ends `ok`.
struct CollectFull {
  static constexpr std::string_view name = "collect_full";
  static constexpr CapabilitySet needs{Capability::objects};
};

// Creates `count` objects and drops each once the next exists. It reads every field or element of each, and then
// dirties them: primitives with all bits set (true for a boolean), references with the object itself where the type
// allows, which makes the garbage cyclic. `length` is ignored for a class.
// Observes how many it created, then how many of those did not arrive zeroed; both also when it runs out of memory.
struct Churn {
  static constexpr std::string_view name = "churn";
  static constexpr CapabilitySet needs{Capability::objects};
  AnyType type;
  Count length;
  Count count;
};

// Adds up to `count` links to the ballast, a chain that the target holds outside the slots. A link is an Object[2] of
// the previous link and a new byte[chunk_bytes], or null if that is 0. The first and the last byte of the n-th chunk
// of this operation, from 0, are set to stamp(n). Observes how many links it added, also when it runs out of memory.
struct FillHeap {
  static constexpr std::string_view name = "fill_heap";
  static constexpr CapabilitySet needs{Capability::heap_limit};
  static constexpr std::int64_t stamp_period = 127;
  static constexpr std::int64_t stamp(std::int64_t n) { return n % stamp_period + 1; }
  Count chunk_bytes;
  Count count;
};

// Takes the ballast apart link by link, so that one stale pointer cannot keep it all. Observes the number of links,
// the sum of the chunks' lengths, and the sum of their first and last bytes.
struct ReleaseBallast {
  static constexpr std::string_view name = "release_ballast";
  static constexpr CapabilitySet needs{Capability::heap_limit};
};

using HeapOperations = OperationList<CollectYoung, CollectFull, Churn, FillHeap, ReleaseBallast>;

}  // namespace jmemcheck::op
