#include "sut/targets/plugin/adapter/loader.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstring>

namespace jmemcheck::plugin {
namespace {

// Members that are given together or not at all.
class Group {
 public:
  Group& with(auto* member, const char* name) {
    std::string& names = member == nullptr ? missing_ : given_;
    names.append(names.empty() ? "." : ", .").append(name);
    return *this;
  }

  const std::string& missing() const { return missing_; }

  // Throws if only some are.
  bool is_given(const char* purpose) const {
    if (!given_.empty() && !missing_.empty()) {
      throw TargetError(fmt::format("it has only some of the functions for {}; set {} too, or leave {} NULL", purpose,
                                    missing_, given_));
    }
    return missing_.empty();
  }

 private:
  std::string given_;
  std::string missing_;
};

void require_members(const jmc_plugin& plugin) {
  Group required;
  required.with(plugin.name, "name")
      .with(plugin.start, "start")
      .with(plugin.define_class, "define_class")
      .with(plugin.new_instance, "new_instance")
      .with(plugin.new_array, "new_array")
      .with(plugin.class_of, "class_of")
      .with(plugin.array_length, "array_length")
      .with(plugin.primitive_at, "primitive_at")
      .with(plugin.get_reference, "get_reference")
      .with(plugin.put_reference, "put_reference")
      .with(plugin.collect, "collect")
      .with(plugin.collection_count, "collection_count");
  if (!required.missing().empty()) {
    throw TargetError(fmt::format("its jmc_plugin leaves a required member NULL; set {}", required.missing()));
  }
}

CapabilitySet reference_capabilities(const jmc_plugin& plugin) {
  using enum Capability;
  Group weak;
  weak.with(plugin.new_reference, "new_reference")
      .with(plugin.get_referent, "get_referent")
      .with(plugin.clear_reference, "clear_reference")
      .with(plugin.enqueue_reference, "enqueue_reference")
      .with(plugin.poll_queue, "poll_queue");
  Group finalisers;
  finalisers.with(plugin.add_finaliser, "add_finaliser").with(plugin.run_finalisers, "run_finalisers");

  CapabilitySet found = weak.is_given("references") ? CapabilitySet{references, clearing_enqueue} : CapabilitySet{};
  const auto add = [&](Capability capability, bool is_present, const char* name) {
    if (is_present && !found.has(references)) {
      throw TargetError(
          fmt::format("it has {}, which cannot be checked without weak references; set {}", name, weak.missing()));
    }
    found.add(is_present ? CapabilitySet{capability} : CapabilitySet{});
  };
  add(soft_references, (plugin.flags & JMC_SOFT_REFERENCES) != 0, "JMC_SOFT_REFERENCES");
  add(phantom_references, (plugin.flags & JMC_PHANTOM_REFERENCES) != 0, "JMC_PHANTOM_REFERENCES");
  add(explicit_collection, (plugin.flags & JMC_EXPLICIT_COLLECTION) != 0, "JMC_EXPLICIT_COLLECTION");
  add(finalisation, finalisers.is_given("finalisers"), "finalisers");
  return found;
}

// Zero gives `usual`.
std::int64_t declared(const char* member, std::uint64_t value, std::int64_t usual, std::uint64_t least,
                      std::uint64_t greatest) {
  if (value != 0 && (value < least || value > greatest)) {
    throw TargetError(
        fmt::format("its .{} is {}; leave it zero, or set it between {} and {}", member, value, least, greatest));
  }
  return value == 0 ? usual : static_cast<std::int64_t>(value);
}

}  // namespace

EntryPoint load(const std::filesystem::path& file) {
  // What the plug-in prints just before it crashes must not be lost in a buffer.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw TargetError(fmt::format(
        "it cannot be loaded: {}. Build it for this machine with -shared -fPIC, and link every library that it uses",
        dlerror()));
  }
  void* const entry_point = dlsym(library, "jmemcheck_plugin");
  if (entry_point == nullptr) {
    throw TargetError(
        "it does not export jmemcheck_plugin; include <jmemcheck/plugin.h>, which gives the function C linkage, and "
        "define 'const jmc_plugin* jmemcheck_plugin(void)'");
  }
  return reinterpret_cast<EntryPoint>(entry_point);
}

jmc_plugin read_interface(EntryPoint entry_point) {
  const jmc_plugin* const given = entry_point();
  if (given == nullptr) {
    throw TargetError("jmemcheck_plugin() returned NULL; return the address of a static jmc_plugin");
  }
  if (given->version != JMC_VERSION) {
    throw TargetError(fmt::format(
        "it has interface version {}, and this jmemcheck has {}; set .version = JMC_VERSION and build it with this "
        "jmemcheck's plugin.h",
        given->version, JMC_VERSION));
  }
  if (given->size < offsetof(jmc_plugin, flags) || given->size > sizeof(jmc_plugin) ||
      given->size % alignof(jmc_plugin) != 0) {
    throw TargetError(fmt::format(
        "its .size is {}, and this jmemcheck's struct has {} bytes; set .size = sizeof(jmc_plugin) and build it with a "
        "plugin.h that is no newer than this jmemcheck",
        given->size, sizeof(jmc_plugin)));
  }
  jmc_plugin plugin{};
  std::memcpy(&plugin, given, given->size);
  require_members(plugin);
  return plugin;
}

TargetTraits traits_of(const jmc_plugin& plugin) {
  constexpr std::uint64_t known_flags =
      JMC_HEAP_LIMIT | JMC_SOFT_REFERENCES | JMC_PHANTOM_REFERENCES | JMC_EXPLICIT_COLLECTION;
  if ((plugin.flags & ~known_flags) != 0) {
    throw TargetError(
        fmt::format("its .flags are {:#x}; use only JMC_HEAP_LIMIT and the others of plugin.h", plugin.flags));
  }
  TargetTraits traits{.capabilities = {Capability::objects}};
  traits.capabilities.add(reference_capabilities(plugin));
  for (const auto& [capability, is_present] : {std::pair{Capability::heap_limit, (plugin.flags & JMC_HEAP_LIMIT) != 0},
                                               {Capability::multi_arrays, plugin.new_multi_array != nullptr},
                                               {Capability::cloning, plugin.clone != nullptr},
                                               {Capability::identity_hashes, plugin.identity_hash != nullptr}}) {
    if (is_present) {
      traits.capabilities.add(capability);
    }
  }
  if (plugin.heap_usage != nullptr) {
    if (!traits.capabilities.has(Capability::heap_limit)) {
      throw TargetError("it has .heap_usage, which cannot be checked without a limit; add JMC_HEAP_LIMIT to .flags");
    }
    traits.capabilities.add({Capability::heap_usage, Capability::heap_sizing});
  }
  // The bounds keep a plug-in from declaring so much slack that no exhaustion could be held against it.
  const std::int64_t heap = declared("least_heap_bytes", plugin.least_heap_bytes, mib, 256 * kib, gib);
  traits.least_heap_bytes = heap;
  traits.greatest_heap_bytes = traits.heap_ceiling_bytes = 4 * heap;
  traits.own_heap_bytes = declared("own_heap_bytes", plugin.own_heap_bytes, 0, 1, heap / 6);
  traits.heap_granule_bytes = declared("granule_bytes", plugin.granule_bytes, 4 * kib, 1, heap / 8);
  traits.stale_pointers = declared("stale_pointers", plugin.stale_pointers, 0, 1, 16);
  return traits;
}

}  // namespace jmemcheck::plugin
