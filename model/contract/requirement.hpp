// Requirement ids and the catalogue that they index.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/contract/capabilities.hpp"

namespace jmemcheck {

// An id such as "HEAP-02", held as a small number so that counting a check is one increment.
class Requirement {
 public:
  static constexpr std::array<std::string_view, 14> prefixes{"PC",  "STK",  "NAT",  "HEAP", "ALLOC", "LAY", "OBJ",
                                                             "ARR", "META", "INIT", "CP",   "REF",   "FIN", "DIR"};
  static constexpr std::size_t ids_per_prefix = 32;
  static constexpr std::size_t index_limit = prefixes.size() * ids_per_prefix;

  // A literal of the wrong form does not compile.
  consteval Requirement(const char* id) : index_(parse(id)) {}
  static constexpr Requirement named(std::string_view id) { return Requirement(parse(id)); }

  constexpr std::size_t index() const { return index_; }
  std::string id() const;

  constexpr auto operator<=>(const Requirement&) const = default;

 private:
  constexpr explicit Requirement(std::uint16_t index) : index_(index) {}

  static constexpr std::uint16_t parse(std::string_view id) {
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
      const std::size_t dash = prefixes[i].size();
      if (id.size() == dash + 3 && id.starts_with(prefixes[i]) && id[dash] == '-') {
        const std::size_t number = (id[dash + 1] - '0') * 10 + (id[dash + 2] - '0');
        if (number < ids_per_prefix) {
          return static_cast<std::uint16_t>(i * ids_per_prefix + number);
        }
      }
    }
    throw std::invalid_argument("not a requirement id: " + std::string(id));
  }

  std::uint16_t index_;
};

enum class Level : std::uint8_t {
  must,     // the Java SE specifications bind every JVM
  should,   // the specifications leave it open, but programs rely on it
  hotspot,  // HotSpot behaves so, and another VM may differ
  design,   // an internal mechanism, checked only in a target that claims it
};

std::string_view name_of(Level level);

struct CatalogueEntry {
  Requirement requirement;
  Level level;
  std::string_view area;
  std::string_view statement;
  std::string_view source;
  // What a target needs for the requirement to be checked. Empty while the model has no rule for it.
  CapabilitySet needs;
};

std::span<const CatalogueEntry> catalogue();

// Throws std::out_of_range for an id that the catalogue lacks.
const CatalogueEntry& catalogue_entry(Requirement requirement);

}  // namespace jmemcheck
