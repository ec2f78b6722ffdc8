// Flags of the user's own under which the VM may rightly behave otherwise than the model expects.
#pragma once

#include <span>
#include <string>

#include "sut/targets/target.hpp"

namespace jmemcheck::jvm {

// Adds a limitation for each kind of such flag, and gives the capabilities that the target must then not have.
CapabilitySet ruled_out_by(std::span<const std::string> flags, TargetDescription& description);

}  // namespace jmemcheck::jvm
