#include "model/contract/capabilities.hpp"

#include <utility>

namespace jmemcheck {
namespace {

constexpr std::pair<Capability, std::string_view> capability_names[] = {
    {Capability::objects, "objects"},
    {Capability::multi_arrays, "multi_arrays"},
    {Capability::cloning, "cloning"},
    {Capability::identity_hashes, "identity_hashes"},
    {Capability::heap_limit, "heap_limit"},
    {Capability::heap_tuning, "heap_tuning"},
    {Capability::heap_usage, "heap_usage"},
    {Capability::heap_sizing, "heap_sizing"},
    {Capability::heap_dumps, "heap_dumps"},
    {Capability::object_layout, "object_layout"},
    {Capability::white_box, "white_box"},
    {Capability::generations, "generations"},
    {Capability::bump_allocation, "bump_allocation"},
    {Capability::free_lists, "free_lists"},
    {Capability::tlabs, "tlabs"},
    {Capability::frames, "frames"},
    {Capability::stack_limit, "stack_limit"},
    {Capability::stack_traces, "stack_traces"},
    {Capability::native_frames, "native_frames"},
    {Capability::native_array_access, "native_array_access"},
    {Capability::fixed_stacks, "fixed_stacks"},
    {Capability::merged_stacks, "merged_stacks"},
    {Capability::threads, "threads"},
    {Capability::thread_limit, "thread_limit"},
    {Capability::monitors, "monitors"},
    {Capability::atomics, "atomics"},
    {Capability::class_loading, "class_loading"},
    {Capability::class_initialisation, "class_initialisation"},
    {Capability::default_methods, "default_methods"},
    {Capability::serialisation, "serialisation"},
    {Capability::metadata_limit, "metadata_limit"},
    {Capability::metaspace_limit, "metaspace_limit"},
    {Capability::class_space_limit, "class_space_limit"},
    {Capability::permanent_generation, "permanent_generation"},
    {Capability::code_cache_limit, "code_cache_limit"},
    {Capability::strings, "strings"},
    {Capability::references, "references"},
    {Capability::soft_references, "soft_references"},
    {Capability::phantom_references, "phantom_references"},
    {Capability::clearing_enqueue, "clearing_enqueue"},
    {Capability::reachability_fence, "reachability_fence"},
    {Capability::finalisation, "finalisation"},
    {Capability::explicit_collection, "explicit_collection"},
    {Capability::direct_memory, "direct_memory"},
    {Capability::direct_limit, "direct_limit"},
    {Capability::hotspot_conventions, "hotspot_conventions"},
    {Capability::hotspot, "hotspot"},
};

}  // namespace

std::vector<std::string_view> CapabilitySet::names() const {
  std::vector<std::string_view> present;
  for (const auto& [capability, name] : capability_names) {
    if (has(capability)) {
      present.push_back(name);
    }
  }
  return present;
}

}  // namespace jmemcheck
