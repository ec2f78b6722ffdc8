#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jmemcheck {

// Each counts one more level than the one before.
enum class Profile : std::uint8_t { jvms, production, hotspot };

struct NamedProfile {
  std::string_view name;
  Profile profile;
};

// In the order of Profile.
inline constexpr std::array<NamedProfile, 3> named_profiles{
    {{"jvms", Profile::jvms}, {"production", Profile::production}, {"hotspot", Profile::hotspot}}};

constexpr std::string_view name_of(Profile profile) { return named_profiles[static_cast<std::size_t>(profile)].name; }

}  // namespace jmemcheck
