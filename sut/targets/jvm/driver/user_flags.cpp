#include "sut/targets/jvm/driver/user_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jmemcheck::jvm {

CapabilitySet ruled_out_by(std::span<const std::string> flags, TargetDescription& description) {
  using enum Capability;
  CapabilitySet all;
  const auto rule_out = [&](CapabilitySet lost, std::string_view consequence,
                            std::initializer_list<std::string_view> prefixes) {
    for (const std::string_view prefix : prefixes) {
      const auto flag = std::ranges::find_if(flags, [&](const std::string& each) { return each.starts_with(prefix); });
      if (flag != flags.end()) {
        description.limitations.push_back({lost, fmt::format("The VM runs with {}, so {}.", *flag, consequence)});
        all.add(lost);
        return;
      }
    }
  };
  // Trying would not tell a VM that was asked to ignore System.gc from one that fails to collect.
  rule_out(
      {explicit_collection}, "System.gc() need not collect everything",
      {"-XX:+DisableExplicitGC", "-XX:+ExplicitGC", "-XX:+UseEpsilonGC", "-Xdisableexplicitgc", "-Xgcpolicy:nogc"});
  // Under a limit of the user's own, neither a trace's limit nor its absence means what the model takes it to. HotSpot
  // derives the last flag from the first.
  rule_out({metadata_limit, metaspace_limit, class_space_limit, permanent_generation},
           "the limits of the method area are not checked",
           {"-XX:MaxMetaspaceSize=", "-XX:MaxPermSize=", "-XX:CompressedClassSpaceSize="});
  // The launcher removes this one from the command line, but cannot from a file or a script.
  rule_out({direct_memory, direct_limit}, "direct memory is not checked", {"-XX:MaxDirectMemorySize="});
  return all;
}

}  // namespace jmemcheck::jvm
