#pragma once

#include "model/oracle/state/method_area.hpp"
#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

inline const model::MethodArea& area_of(const TraceBuilder& builder) {
  return builder.state().area<model::MethodArea>();
}

// At most two operations on the loaders and classes in the slots. Needs the capability class_loading.
void step_with_classes(TraceBuilder& builder);

}  // namespace jmemcheck::generators
