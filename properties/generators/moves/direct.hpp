#pragma once

#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

// A direct buffer, or a view of one, with contents that can be recognised anywhere. Requires direct_memory.
void create_marked_buffer(TraceBuilder& builder, Slot slot);

}  // namespace jmemcheck::generators
