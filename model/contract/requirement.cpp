#include "model/contract/requirement.hpp"

#include <fmt/core.h>

namespace jmemcheck {

std::string Requirement::id() const {
  return fmt::format("{}-{:02}", prefixes[index_ / ids_per_prefix], index_ % ids_per_prefix);
}

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 4> names{"MUST", "SHOULD", "HOTSPOT", "DESIGN"};
  return names.at(static_cast<std::size_t>(level));
}

std::span<const CatalogueEntry> catalogue() {
  using enum Capability;
  static constexpr CatalogueEntry entries[] = {
#include "model/contract/catalogue.inc"
  };
  return entries;
}

const CatalogueEntry& catalogue_entry(Requirement requirement) {
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.requirement == requirement) {
      return entry;
    }
  }
  throw std::out_of_range("the catalogue has no requirement " + requirement.id());
}

}  // namespace jmemcheck
