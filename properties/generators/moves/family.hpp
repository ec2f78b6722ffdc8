// A family is a few scripted classes that name only each other. A class is initialised once, so each scenario declares
// a new family.
#pragma once

#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

struct Family {
  int any(Dice& dice) const { return first + static_cast<int>(dice.below(size)); }
  // The later classes are those with the most supertypes.
  int late(Dice& dice) const { return std::max(any(dice), any(dice)); }

  int first = 0;
  int size = 0;
};

// Nothing once the trace has as many scripted classes as are worth their cost.
std::optional<Family> declare_family(TraceBuilder& builder);

// Any use that may be made of the class, mostly an active one.
Step use_of(TraceBuilder& builder, int type);

}  // namespace jmemcheck::generators
