// The built-in runtime as a target: its presets, and its variants with one planted fault each.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sut/targets/planted_faults/module.hpp"
#include "sut/targets/target.hpp"

namespace jmem {
struct Config;
}

namespace jmemcheck {

struct NativePreset {
  std::string_view name;
  std::string_view description;
  void (*configure)(jmem::Config&);
};

// The first is the default.
std::span<const NativePreset> native_presets();

// All of these throw TargetError.
std::unique_ptr<Target> open_native_target(std::string_view preset_name, const Deadlines& deadlines);
std::span<const PlantedFault> planted_faults();
const PlantedFault& planted_fault_named(std::string_view name);
std::unique_ptr<Target> open_faulty_target(std::string_view fault_name, const Deadlines& deadlines);

}  // namespace jmemcheck
