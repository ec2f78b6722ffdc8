// Any memory manager behind the C interface of jmemcheck/plugin.h. Only child processes ever load it.
#pragma once

#include <filesystem>
#include <memory>

#include "sut/targets/process/child_process.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck {

struct PluginOptions {
  std::filesystem::path file;
  // In force from before the plug-in is loaded.
  Environment environment;
  Deadlines deadlines;
};

// Throws TargetError if the file is no working plug-in.
std::unique_ptr<Target> open_plugin_target(PluginOptions options);

}  // namespace jmemcheck
