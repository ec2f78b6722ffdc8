// Any JVM, by its launcher. docs/jvm-target.md describes how it is driven.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sut/targets/process/child_process.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck {

// The launcher's flag for each setting. "{}" stands for the value, which for a size is such as 16m, 512k or 1000.
using FlagSpellings = std::map<Setting, std::string>;

FlagSpellings hotspot_flag_spellings();

struct JvmOptions {
  // The program and the user's own flags. Limits, class path and main class are appended.
  std::vector<std::string> launcher{"java"};
  // Where relative paths in `launcher` start. Empty for the working directory.
  std::filesystem::path folder;
  // The variables through which HotSpot takes further flags are removed unless they are given here.
  Environment environment;
  // A setting that has no flag is not passed.
  FlagSpellings flags = hotspot_flag_spellings();
  Deadlines deadlines;
};

// Starts the VM a few times to learn what it is and can do. Throws TargetError if it does not run the probe.
std::unique_ptr<Target> open_jvm_target(JvmOptions options);

}  // namespace jmemcheck
