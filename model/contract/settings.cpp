#include "model/contract/settings.hpp"

namespace jmemcheck {

std::span<const SettingInfo, setting_count> setting_table() {
  static constexpr SettingInfo table[] = {
      {Setting::max_heap, "max_heap", Capability::heap_limit, true, 256 * kib, 16 * gib},
      {Setting::initial_heap, "initial_heap", Capability::heap_limit, true, 256 * kib, 16 * gib},
      {Setting::young_size, "young_size", Capability::heap_tuning, true, 16 * kib, 8 * gib},
      {Setting::tenuring_age, "tenuring_age", Capability::heap_tuning, false, 0, 15},
      {Setting::tlab_size, "tlab_size", Capability::heap_tuning, true, 256, 16 * mib},
  };
  return table;
}

}  // namespace jmemcheck
