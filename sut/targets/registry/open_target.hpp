#pragma once

#include <memory>
#include <string>

#include "sut/targets/registry/target_config.hpp"

namespace jmemcheck {

// Throws TargetError if there is no such target, or it does not start.
std::unique_ptr<Target> open_target(const TargetConfig& config);

inline std::unique_ptr<Target> open_target(const std::string& spec) { return open_target(configure_target(spec)); }

}  // namespace jmemcheck
