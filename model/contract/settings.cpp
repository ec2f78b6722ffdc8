#include "model/contract/settings.hpp"

namespace jmemcheck {

std::span<const SettingInfo, setting_count> setting_table() {
  static constexpr SettingInfo table[] = {
      {Setting::max_heap, "max_heap", Capability::heap_limit, true, 256 * kib, 16 * gib},
      {Setting::initial_heap, "initial_heap", Capability::heap_limit, true, 256 * kib, 16 * gib},
      {Setting::young_size, "young_size", Capability::heap_tuning, true, 16 * kib, 8 * gib},
      {Setting::tenuring_age, "tenuring_age", Capability::heap_tuning, false, 0, 15},
      {Setting::tlab_size, "tlab_size", Capability::heap_tuning, true, 256, 16 * mib},
      {Setting::large_object_size, "large_object_size", Capability::heap_tuning, true, 64, 1 * gib},
      {Setting::stack_size, "stack_size", Capability::stack_limit, true, 1 * kib, 1 * gib},
      {Setting::max_metaspace, "max_metaspace", Capability::metaspace_limit, true, 16 * kib, 4 * gib},
      {Setting::class_space, "class_space", Capability::class_space_limit, true, 4 * kib, 3 * gib},
      {Setting::max_permanent, "max_permanent", Capability::permanent_generation, true, 16 * kib, 4 * gib},
      {Setting::code_cache, "code_cache", Capability::code_cache_limit, true, 4 * kib, 2 * gib},
      {Setting::max_direct_memory, "max_direct_memory", Capability::direct_limit, true, 0, 16 * gib},
      {Setting::max_thread_stacks, "max_thread_stacks", Capability::thread_limit, true, 64 * kib, 1024 * gib},
  };
  return table;
}

}  // namespace jmemcheck
