// The classes of a trace as real ones, C0, C1, ..., and CaseShapes, which implements probe/Shapes.java over them.
#pragma once

#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

void attach_shape_classes(const Trace& trace, std::vector<Attachment>& attachments);

}  // namespace jmemcheck::jvm
