// Operations on the slots and on the order of execution.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

struct Move {
  static constexpr std::string_view name = "move";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  Slot from;
};

// Sets the slot to null.
struct Drop {
  static constexpr std::string_view name = "drop";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot slot;
};

// Runs its body `times` times. It has no observation of its own; the body has its usual ones in every round.
struct Repeat {
  static constexpr std::string_view name = "repeat";
  static constexpr CapabilitySet needs{Capability::objects};
  static constexpr bool has_body = true;
  Count times;
};

using ControlOperations = OperationList<Move, Drop, Repeat>;

}  // namespace jmemcheck::op
