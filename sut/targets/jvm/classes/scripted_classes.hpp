// The class files of a trace's scripted classes, and the subclass of the probe's Scripts that uses them.
#pragma once

#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

// Attaches them as data, so that the probe defines each on demand.
void attach_scripted_classes(const Trace& trace, std::vector<Attachment>& attachments);

}  // namespace jmemcheck::jvm
