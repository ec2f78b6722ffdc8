// Operations on objects with a finaliser. They are of the foreign type, and have serial numbers from 1 in the order of
// their creation. What their finalisers see arrives with the news, which references.hpp describes.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// The object refers to `payload` for good, and to a small array of its own. Its finaliser reads both; then, as asked,
// adds the object to the resurrected, which the target holds outside the slots, and throws. Observes the new object.
struct NewFinalisable {
  static constexpr std::string_view name = "new_finalisable";
  static constexpr CapabilitySet needs{Capability::references, Capability::finalisation};
  Slot to;
  Slot payload;
  Number<0, 1> resurrects;
  Number<0, 1> throws;
};

// Inapplicable unless the slot holds a finalisable object. Observes the reference.
struct GetPayload {
  static constexpr std::string_view name = "get_payload";
  static constexpr CapabilitySet needs{Capability::references, Capability::finalisation};
  Slot to;
  Slot object;
};

// Drops a sentinel with a finaliser and a weak reference of its own, and calls System.gc. If that clears the reference,
// waits for the sentinel's finaliser until patience ends, and then while others keep running. Always ends `ok`.
// Observes whether the reference was cleared, whether the sentinel was finalised, and the news.
struct AwaitFinalisers {
  static constexpr std::string_view name = "await_finalisers";
  static constexpr CapabilitySet needs{Capability::references, Capability::finalisation};
};

// Takes the newest of the resurrected, if there is one. Observes its serial or 0, the reference, and the news.
struct TakeResurrected {
  static constexpr std::string_view name = "take_resurrected";
  static constexpr CapabilitySet needs{Capability::references, Capability::finalisation};
  Slot to;
};

using FinalisationOperations = OperationList<NewFinalisable, GetPayload, AwaitFinalisers, TakeResurrected>;

}  // namespace jmemcheck::op
