// op::StartVm. A VM cannot start another as the suite would, so the driver does that before the case, and the probe
// passes on what it saw.
#pragma once

#include "sut/targets/jvm/classes/attachments.hpp"
#include "sut/targets/jvm/driver/launcher.hpp"

namespace jmemcheck::jvm {

// "starts", unless the trace has no such operation. For each stack size: the size in KiB in three bytes, the result in
// one, the length of the output in two, and the output.
std::vector<Attachment> attempt_starts(const Launcher& launcher, const Trace& trace);

}  // namespace jmemcheck::jvm
