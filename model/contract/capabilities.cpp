#include "model/contract/capabilities.hpp"

#include <utility>

namespace jmemcheck {
namespace {

constexpr std::pair<Capability, std::string_view> capability_names[] = {
    {Capability::objects, "objects"},       {Capability::multi_arrays, "multi_arrays"},
    {Capability::cloning, "cloning"},       {Capability::identity_hashes, "identity_hashes"},
    {Capability::heap_limit, "heap_limit"}, {Capability::heap_tuning, "heap_tuning"},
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
