// Loads a plug-in into this process, which must be a child, and checks what it says of itself.
#pragma once

#include <filesystem>

#include "sut/targets/plugin/include/jmemcheck/plugin.h"
#include "sut/targets/target.hpp"

namespace jmemcheck::plugin {

using EntryPoint = const jmc_plugin* (*)();

// All of these throw TargetError, with what the plug-in's author should change.

// Runs the library's initialisers. It stays loaded.
EntryPoint load(const std::filesystem::path& file);

// The plug-in's struct at the present size, with every required member set. Those that it is too old for are zero.
jmc_plugin read_interface(EntryPoint entry_point);

TargetTraits traits_of(const jmc_plugin& plugin);

}  // namespace jmemcheck::plugin
