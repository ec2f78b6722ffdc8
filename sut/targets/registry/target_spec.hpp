// The one-line forms of a target, such as native:no-tlab or 'jvm:java -Xint'.
#pragma once

#include "sut/targets/registry/target_config.hpp"

namespace jmemcheck {

// Whether the spec is the path of a target file. 'jvm:java -Dsettings=a.toml' is not.
bool names_target_file(const std::string& spec);

// For any other spec. Throws TargetError.
TargetConfig parse_target_spec(const std::string& spec);

}  // namespace jmemcheck
