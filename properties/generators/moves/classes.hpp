#pragma once

#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

// At most two operations on the loaders and classes in the slots. Needs the capability class_loading.
void step_with_classes(TraceBuilder& builder);

}  // namespace jmemcheck::generators
