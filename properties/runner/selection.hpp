// Which requirements a run looks at, and which of those decide its outcome.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/contract/profile.hpp"
#include "model/contract/requirement.hpp"

namespace jmemcheck {

// `patterns` is a list such as "HEAP-*,arr-01", with the wildcards of a shell, in any letter case. The result is in the
// order of the catalogue. Throws std::invalid_argument for a pattern that matches nothing.
std::vector<Requirement> select_requirements(std::string_view patterns = "*");

Profile default_profile(CapabilitySet capabilities);

// Whether a failure at the level breaks conformance. DESIGN always does: it is checked only where a target claims it.
bool counts(Level level, Profile profile);

}  // namespace jmemcheck
