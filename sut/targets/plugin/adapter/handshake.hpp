#pragma once

#include "sut/targets/plugin/adapter/plugin_target.hpp"

namespace jmemcheck::plugin {

// Loads the plug-in in a child, and tries there the few calls without which no case could say anything. Whatever else
// is wrong is left for the cases to report. Throws TargetError, with what the plug-in's author should change.
TargetDescription shake_hands(const PluginOptions& options);

}  // namespace jmemcheck::plugin
