#pragma once

#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

// A young or a full collection.
void collect(TraceBuilder& builder);

}  // namespace jmemcheck::generators
