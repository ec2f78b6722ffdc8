#pragma once

#include "sut/targets/jvm/driver/batches.hpp"

namespace jmemcheck::jvm {

// Enough for HotSpot's start-up without a shared archive, the probe and the classes of the largest trace.
inline constexpr std::int64_t own_metadata_bytes = 8 * mib;
inline constexpr std::int64_t least_code_cache_bytes = 3 * mib;

// Tries each limit on metadata and compiled code that is not ruled out, and adds the capabilities of those that take
// effect. From then on the launcher passes no other.
void measure_metadata_limits(Vm& vm, TargetDescription& description, CapabilitySet ruled_out);

}  // namespace jmemcheck::jvm
