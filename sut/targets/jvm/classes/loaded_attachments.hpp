#pragma once

#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

// The class files that the trace's operations on loaders and metadata will define, as probe/ClassFiles.java reads them.
void attach_loaded_classes(const Trace& trace, std::vector<Attachment>& attachments);

}  // namespace jmemcheck::jvm
