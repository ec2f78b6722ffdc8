// Operations on soft, weak and phantom references and their queues.
//
// A reference is an object of the foreign type, and of a subclass that counts calls of clear() and enqueue() which no
// operation made. The references of a trace have serial numbers from 1, in the order of their creation.
//
// Several operations end with *the news*: what has happened in the background since the news was last observed.
//
//   | for each run of a finaliser: serial, intact, payload | 0 | stray calls of clear() and enqueue() |
//
// `intact` says whether the finaliser found its object's own fields as they were made. `payload` is the reference
// that it found, observed as if no slot held it. The news is read after everything else that the operation observes.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck {

enum class Strength : std::uint8_t { soft, weak, phantom };

constexpr Capability capability_for(Strength strength) {
  using enum Capability;
  return std::array{soft_references, references, phantom_references}[static_cast<int>(strength)];
}

inline constexpr int queue_count = 3;
using Queue = Number<1, queue_count>;
// 0 stands for none.
using OptionalQueue = Number<0, queue_count>;

// A target gives its background threads this long before it takes them to have lost something.
inline constexpr int patience_millis = 4000;

namespace op {

// The referent may be null. Observes the new reference object.
template <Strength Which>
struct NewReference {
  static constexpr std::string_view name =
      std::array<std::string_view, 3>{"new_soft", "new_weak", "new_phantom"}[static_cast<int>(Which)];
  static constexpr CapabilitySet needs{Capability::references, capability_for(Which)};
  Slot to;
  Slot referent;
  OptionalQueue queue;
};
using NewSoft = NewReference<Strength::soft>;
using NewWeak = NewReference<Strength::weak>;
using NewPhantom = NewReference<Strength::phantom>;

// These three are inapplicable unless the slot holds a reference object.

// Reference.get. Observes the result.
struct GetReferent {
  static constexpr std::string_view name = "get_referent";
  static constexpr CapabilitySet needs{Capability::references};
  Slot to;
  Slot reference;
};

struct ClearReference {
  static constexpr std::string_view name = "clear_reference";
  static constexpr CapabilitySet needs{Capability::references};
  Slot reference;
};

// Reference.enqueue. Observes the result, as a boolean.
struct EnqueueReference {
  static constexpr std::string_view name = "enqueue_reference";
  static constexpr CapabilitySet needs{Capability::references};
  Slot reference;
};

// ReferenceQueue.poll. Observes the result's serial or 0, the result, and the news.
struct PollQueue {
  static constexpr std::string_view name = "poll_queue";
  static constexpr CapabilitySet needs{Capability::references};
  Slot to;
  Queue queue;
};

// Inapplicable unless the slot holds a soft or weak reference that was made with a queue. Empties that queue. If the
// reference has lost its referent other than by clear_reference and was never polled, goes on until it arrives or
// patience ends. Observes whether get() gave null, the serial of each arrival, 0, and the news.
struct AwaitReference {
  static constexpr std::string_view name = "await_reference";
  static constexpr CapabilitySet needs{Capability::references};
  Slot reference;
};

// Adds up to `count` entries to the soft cache, which the target holds outside the slots. An entry is a soft reference
// to a new byte[chunk_bytes] with a stamp at each end. May stop early once the collector has cleared an entry.
// Observes how many it added and then the census, also when it runs out of memory. The census is the number of
// entries that are not cleared, and the number of those whose chunk is not as it was made.
struct GrowSoftCache {
  static constexpr std::string_view name = "grow_soft_cache";
  static constexpr CapabilitySet needs{Capability::references, Capability::soft_references, Capability::heap_limit};
  Count chunk_bytes;
  Count count;
};

// Observes the census, and takes the cache apart entry by entry.
struct ReleaseSoftCache {
  static constexpr std::string_view name = "release_soft_cache";
  static constexpr CapabilitySet needs{Capability::references, Capability::soft_references, Capability::heap_limit};
};

// Makes `count` unconnected byte[chunk_bytes], each with a weak reference, and holds them through `ageing` calls of
// System.gc. Then drops them one by one, and calls System.gc until all the references are cleared, `attempts` times at
// most. Observes how many were cleared before the drop, and how many in the end.
struct AbandonWeakly {
  static constexpr std::string_view name = "abandon_weakly";
  static constexpr CapabilitySet needs{Capability::references};
  static constexpr int attempts = 3;
  Number<0, 1 << 20> count;
  Count chunk_bytes;
  Number<0, 16> ageing;
};

// Runs code that makes two objects with a weak reference to each, has one point at which it may collect, and then
// passes the first to reachabilityFence and does nothing with the second. A target with a compiler runs it `rounds`
// times without collecting; then, unless `rounds` is 0, once with a collection. It may try all that several times.
// Observes whether the first reference was ever cleared at that point, and whether the second was.
struct FenceInHotCode {
  static constexpr std::string_view name = "fence_in_hot_code";
  static constexpr CapabilitySet needs{Capability::references, Capability::reachability_fence};
  Number<0, 1 << 20> rounds;
};

using ReferenceOperations =
    OperationList<NewSoft, NewWeak, NewPhantom, GetReferent, ClearReference, EnqueueReference, PollQueue,
                  AwaitReference, GrowSoftCache, ReleaseSoftCache, AbandonWeakly, FenceInHotCode>;

}  // namespace op
}  // namespace jmemcheck
