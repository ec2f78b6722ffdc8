#include "sut/targets/plugin/adapter/loader.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstring>

namespace jmemcheck::plugin {
namespace {

void require_members(const jmc_plugin& plugin) {
  std::string missing;
  const auto require = [&](auto* member, const char* name) {
    if (member == nullptr) {
      missing.append(missing.empty() ? "." : ", .").append(name);
    }
  };
  require(plugin.name, "name");
  require(plugin.start, "start");
  require(plugin.define_class, "define_class");
  require(plugin.new_instance, "new_instance");
  require(plugin.new_array, "new_array");
  require(plugin.class_of, "class_of");
  require(plugin.array_length, "array_length");
  require(plugin.primitive_at, "primitive_at");
  require(plugin.get_reference, "get_reference");
  require(plugin.put_reference, "put_reference");
  require(plugin.collect, "collect");
  require(plugin.collection_count, "collection_count");
  if (!missing.empty()) {
    throw TargetError(fmt::format("its jmc_plugin leaves a required member NULL; set {}", missing));
  }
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
  if ((plugin.flags & ~std::uint64_t{JMC_HEAP_LIMIT}) != 0) {
    throw TargetError(fmt::format("its .flags are {:#x}; set them to 0 or JMC_HEAP_LIMIT", plugin.flags));
  }
  TargetTraits traits{.capabilities = {Capability::objects}};
  for (const auto& [capability, is_present] : {std::pair{Capability::heap_limit, (plugin.flags & JMC_HEAP_LIMIT) != 0},
                                               {Capability::multi_arrays, plugin.new_multi_array != nullptr},
                                               {Capability::cloning, plugin.clone != nullptr},
                                               {Capability::identity_hashes, plugin.identity_hash != nullptr}}) {
    if (is_present) {
      traits.capabilities.add(capability);
    }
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
