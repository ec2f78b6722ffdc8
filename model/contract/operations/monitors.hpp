// Operations on monitors, and on a variable for which threads contend.
#pragma once

#include "model/contract/operations/threads.hpp"

namespace jmemcheck::op {

// Runs its body holding the object's monitor. Inapplicable to null, and then the body is left out.
// Unless this thread held the monitor already, up to `contenders` others try to enter it meanwhile, and leave at once.
// Has one record before the body. Another after it observes how many contenders there were, and how many of them got in
// before the body had ended.
struct Synchronized {
  static constexpr std::string_view name = "synchronized";
  static constexpr CapabilitySet needs{Capability::monitors};
  static constexpr bool has_body = true;
  Slot object;
  Helpers contenders;
};

// Object.wait, for a millisecond or less. Inapplicable to null.
struct Wait {
  static constexpr std::string_view name = "wait";
  static constexpr CapabilitySet needs{Capability::monitors};
  Slot object;
};

// Object.notifyAll. Inapplicable to null.
struct Notify {
  static constexpr std::string_view name = "notify";
  static constexpr CapabilitySet needs{Capability::monitors};
  Slot object;
};

// Inapplicable to null. Observes what the object's mark word holds: the identity hash or 0, the age, and 1 if it is
// locked or else 0. Then observes the exact number of collections so far.
struct ReadLockAndAge {
  static constexpr std::string_view name = "read_lock_and_age";
  static constexpr CapabilitySet needs{Capability::monitors, Capability::white_box};
  Slot object;
};

// The shared chain is a list of Object[1] that hangs from one holder, outside the slots. Each of `threads` threads adds
// `rounds` new links to it, while holding the holder's monitor. Observes how many links they added in all, also when
// it runs out of memory.
struct PushLocked {
  static constexpr std::string_view name = "push_locked";
  static constexpr CapabilitySet needs{Capability::monitors, Capability::atomics};
  Helpers threads;
  Count rounds;
};

// The same by compare-and-set.
struct PushAtomically {
  static constexpr std::string_view name = "push_atomically";
  static constexpr CapabilitySet needs{Capability::atomics};
  Helpers threads;
  Count rounds;
};

// Empties the shared chain. Observes how many links it had, counting no further than one more than were added.
struct DrainChain {
  static constexpr std::string_view name = "drain_chain";
  static constexpr CapabilitySet needs{Capability::atomics};
};

using MonitorOperations =
    OperationList<Synchronized, Wait, Notify, ReadLockAndAge, PushLocked, PushAtomically, DrainChain>;

}  // namespace jmemcheck::op
