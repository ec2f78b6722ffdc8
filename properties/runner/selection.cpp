#include "properties/runner/selection.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace jmemcheck {

std::vector<Requirement> select_requirements(std::string_view patterns) {
  constexpr std::string_view separators = ", \t\r\n";
  std::set<Requirement> matched;
  for (std::size_t end = 0, start = 0;
       (start = patterns.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = patterns.find_first_of(separators, start);
    const std::string pattern(patterns.substr(start, end - start));
    bool matches = false;
    for (const CatalogueEntry& entry : catalogue()) {
      if (fnmatch(pattern.c_str(), entry.requirement.id().c_str(), FNM_CASEFOLD) == 0) {
        matched.insert(entry.requirement);
        matches = true;
      }
    }
    if (!matches) {
      throw std::invalid_argument(fmt::format(
          "'{}' matches no requirement; ids look like HEAP-02, and 'jmemcheck list requirements' shows them", pattern));
    }
  }
  if (matched.empty()) {
    throw std::invalid_argument("the list of requirements is empty");
  }
  // Ids sort in the order of the catalogue.
  return {matched.begin(), matched.end()};
}

Profile default_profile(CapabilitySet capabilities) {
  return capabilities.has(Capability::hotspot) ? Profile::hotspot : Profile::production;
}

bool counts(Level level, Profile profile) {
  return (level != Level::should || profile != Profile::jvms) &&
         (level != Level::hotspot || profile == Profile::hotspot);
}

}  // namespace jmemcheck
