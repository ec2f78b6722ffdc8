// The limits and tuning under which a trace runs. A target ignores a setting whose capability it lacks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "model/contract/capabilities.hpp"

namespace jmemcheck {

inline constexpr std::int64_t kib = 1024;
inline constexpr std::int64_t mib = 1024 * kib;
inline constexpr std::int64_t gib = 1024 * mib;

enum class Setting : std::uint8_t {
  max_heap,
  initial_heap,
  young_size,
  tenuring_age,
  tlab_size,
  large_object_size,
  stack_size,
  max_metaspace,
  class_space,
  max_permanent,
  code_cache,
  max_direct_memory,
  max_thread_stacks,
};
inline constexpr std::size_t setting_count = 13;

struct SettingInfo {
  Setting setting;
  std::string_view name;
  Capability needs;
  bool is_size;
  std::int64_t min;
  std::int64_t max;
};

std::span<const SettingInfo, setting_count> setting_table();

// Invariant: max_heap is set, so that no trace runs with all of the machine's memory.
class Settings {
 public:
  Settings() { set(Setting::max_heap, 64 * mib); }

  std::optional<std::int64_t> get(Setting setting) const { return values_[static_cast<std::size_t>(setting)]; }
  void set(Setting setting, std::int64_t value) { values_[static_cast<std::size_t>(setting)] = value; }
  void reset(Setting setting) { values_[static_cast<std::size_t>(setting)] = Settings().get(setting); }
  std::int64_t max_heap_bytes() const { return *get(Setting::max_heap); }

  bool operator==(const Settings&) const = default;

 private:
  std::array<std::optional<std::int64_t>, setting_count> values_;
};

}  // namespace jmemcheck
