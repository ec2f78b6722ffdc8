// The class of op::LoadLiteral. Its text depends on the epoch, which only the probe knows, so it travels in two parts.
#pragma once

#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

void attach_literal_holder(std::vector<Attachment>& attachments);

}  // namespace jmemcheck::jvm
