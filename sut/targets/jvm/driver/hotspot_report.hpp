// What HotSpot says of itself when it is asked to print its flags and its version.
#pragma once

#include "sut/targets/jvm/driver/launcher.hpp"

namespace jmemcheck::jvm {

struct HotSpotReport {
  // Those that were set, by whatever way they came. Sizes are in bytes.
  std::vector<std::string> flags;
  bool only_interprets = false;
};

// Starts the VM once. Gives nothing unless it is HotSpot.
std::optional<HotSpotReport> ask_hotspot(Launcher launcher, const Settings& settings);

}  // namespace jmemcheck::jvm
