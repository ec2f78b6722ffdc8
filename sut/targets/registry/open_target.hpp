#pragma once

#include <memory>
#include <string>

#include "sut/targets/target.hpp"

namespace jmemcheck {

// `spec` is what follows --target: native, native:PRESET, faulty:FAULT, jvm or jvm:COMMAND LINE.
// Throws TargetError if it names no target, or one that does not start.
std::unique_ptr<Target> open_target(const std::string& spec, const Deadlines& deadlines = {});

}  // namespace jmemcheck
