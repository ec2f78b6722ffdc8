#include "sut/targets/registry/native_targets.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "jmem/support/reservation_pool.hpp"
#include "model/contract/requirement.hpp"
#include "model/contract/text/nearest.hpp"
#include "model/contract/text/values.hpp"
#include "sut/targets/in_process/forked_target.hpp"
#include "sut/targets/native/native_runner.hpp"
#include "sut/targets/registry/installation.hpp"

namespace jmemcheck {
namespace {

TargetDescription describe_native(const jmem::Config& config) {
  using enum Capability;
  TargetDescription description{
      .version = "jmem " JMEMCHECK_VERSION,
      .traits = {.capabilities = {objects, multi_arrays, cloning, identity_hashes, heap_limit, heap_tuning, frames,
                                  stack_limit, stack_traces, native_frames, hotspot_conventions},
                 .least_heap_bytes = jmem::Config::kSmallestHeapBytes,
                 .greatest_heap_bytes = 4 * mib,
                 .longest_case_steps = 8192,
                 .least_stack_bytes = 32 * kib,
                 .greatest_stack_bytes = 128 * kib},
      .default_cases = 4096,
      .cases_per_batch = 256};
  CapabilitySet& capabilities = description.traits.capabilities;
  capabilities.add({strings, direct_memory, direct_limit});
  capabilities.add({references, soft_references, phantom_references, clearing_enqueue});
  capabilities.add({reachability_fence, finalisation, explicit_collection});
  capabilities.add({class_initialisation, default_methods, serialisation});
  capabilities.add({white_box, threads, thread_limit, monitors, atomics, native_array_access});
  capabilities.add({heap_usage, heap_sizing, heap_dumps, object_layout, generations, bump_allocation});
  if (config.use_tlabs) {
    capabilities.add(tlabs);
  }
  if (config.use_free_lists) {
    capabilities.add(free_lists);
  }
  if (!config.stacks.growable) {
    capabilities.add(fixed_stacks);
  }
  if (config.stacks.merged) {
    capabilities.add(merged_stacks);
  }
  capabilities.add({class_loading, metadata_limit, code_cache_limit});
  capabilities.add(config.metadata_form == jmem::MetadataForm::kMetaspace
                       ? CapabilitySet{metaspace_limit, class_space_limit}
                       : CapabilitySet{permanent_generation});
  description.traits.own_metadata_bytes = 256 * kib;
  description.traits.class_heap_bytes = 64;
  description.traits.least_code_cache_bytes = 96 * kib;
  return description;
}

template <class Entry>
const Entry& require_named(std::span<const Entry> entries, std::string_view name, std::string_view what) {
  return known_entry(what, lower_case(name), entries, [](const std::string& cause) { throw TargetError(cause); });
}

// The module stays loaded, because its faults are views into it.
const PlantedFaultModule& fault_module() {
  static const PlantedFaultModule* const module = [] {
    const std::filesystem::path file = installation_prefix() / "lib/jmemcheck/planted_faults.so";
    void* const handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const entry = handle == nullptr ? nullptr : dlsym(handle, PlantedFaultModule::symbol);
    if (entry == nullptr) {
      throw TargetError(fmt::format("cannot load the runtime with planted faults: {}", dlerror()));
    }
    return reinterpret_cast<const PlantedFaultModule* (*)()>(entry)();
  }();
  return *module;
}

std::unique_ptr<Target> open_in_module(TargetDescription description, ModuleOptions options,
                                       const Deadlines& deadlines) {
  const auto run = [&module = fault_module(), options](const Trace& trace, in_process::ObservationWriter& writer) {
    module.run_trace(trace, options, writer);
  };
  return std::make_unique<in_process::ForkedTarget>(std::move(description), run, deadlines);
}

}  // namespace

std::span<const NativePreset> native_presets() {
  static constexpr NativePreset presets[] = {
      {"default", "generational and compacting, with thread-local allocation buffers", [](jmem::Config&) {}},
      {"no-tlab", "every allocation is a compare-and-swap on eden", [](jmem::Config& c) { c.use_tlabs = false; }},
      {"free-list", "the old space is swept, and reused through segregated free lists",
       [](jmem::Config& c) { c.use_free_lists = true; }},
      {"handles", "references are handles, so a move updates only the handle",
       [](jmem::Config& c) { c.use_handles = true; }},
      {"growable-stack", "stacks take memory as they fill, and may run out of it",
       [](jmem::Config& c) { c.stacks.growable = true; }},
      {"merged-stack", "native frames lie on the JVM stack, as in HotSpot",
       [](jmem::Config& c) { c.stacks.merged = true; }},
      {"permgen", "class metadata lies in a permanent generation, as up to HotSpot 7",
       [](jmem::Config& c) { c.metadata_form = jmem::MetadataForm::kPermanentGeneration; }},
  };
  return presets;
}

std::unique_ptr<Target> open_native_target(std::string_view preset_name, const Deadlines& deadlines) {
  jmem::Config config;
  require_named(native_presets(), preset_name, "native preset").configure(config);
  if (config.use_handles) {
    return open_in_module(describe_native(config), {.use_handles = true}, deadlines);
  }
  // Each child fills its own copy.
  const auto pool = std::make_shared<jmem::ReservationPool>();
  config.reservation_pool = pool.get();
  const auto run = [config, pool](const Trace& trace, in_process::ObservationWriter& writer) {
    native::run_trace(trace, config, writer);
  };
  return std::make_unique<in_process::ForkedTarget>(describe_native(config), run, deadlines);
}

std::span<const PlantedFault> planted_faults() { return fault_module().faults; }

const PlantedFault& planted_fault_named(std::string_view name) {
  return require_named(planted_faults(), name, "planted fault");
}

std::unique_ptr<Target> open_faulty_target(std::string_view fault_name, const Deadlines& deadlines) {
  const PlantedFault& fault = planted_fault_named(fault_name);
  const bool use_free_lists = catalogue_entry(Requirement::named(fault.requirement)).needs.has(Capability::free_lists);
  TargetDescription description = describe_native({.use_free_lists = use_free_lists});
  description.version += fmt::format(" with the planted fault {}", fault.name);
  return open_in_module(std::move(description), {fault.name, use_free_lists}, deadlines);
}

}  // namespace jmemcheck
