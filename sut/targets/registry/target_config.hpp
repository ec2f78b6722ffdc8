// What follows --target, with the target files that it leads to read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/contract/profile.hpp"
#include "sut/targets/jvm/jvm_target.hpp"

namespace jmemcheck {

enum class TargetKind : std::uint8_t { native, faulty, plugin, jvm };

struct TargetConfig {
  // For the reports: the spec, unless a target file gives another.
  std::string name;
  TargetKind kind = TargetKind::native;
  // The preset, the fault, or the plug-in's path.
  std::string argument;
  // For a JVM.
  std::vector<std::string> launcher;
  FlagSpellings flags = hotspot_flag_spellings();
  // Where the launcher's or the plug-in's relative paths start. Empty for the working directory.
  std::filesystem::path folder;

  Environment environment;
  Deadlines deadlines;
  std::optional<Profile> profile;
  // Not opened, and ready to be.
  std::optional<std::filesystem::path> known_failures;
};

// `spec` is native, native:PRESET, faulty:FAULT, jvm, jvm:COMMAND LINE, plugin:FILE.so or FILE.toml. Starts nothing.
// Throws TargetError, which for a mistake in a file names the file and the line.
TargetConfig configure_target(const std::string& spec);

}  // namespace jmemcheck
