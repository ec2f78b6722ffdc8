#include "ci/cli/list_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/contract/requirement.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Listing {
  Json rows = Json::array();
  // Those that the table shows; JSON has them all.
  std::vector<std::string> columns;
};

Listing list_requirements() {
  Listing listing{.columns = {"id", "level", "statement"}};
  for (const CatalogueEntry& entry : catalogue()) {
    listing.rows.push_back({{"id", entry.requirement.id()},
                            {"level", name_of(entry.level)},
                            {"area", entry.area},
                            {"statement", entry.statement},
                            {"source", entry.source},
                            {"has_check", !entry.needs.empty()},
                            {"needs", entry.needs.names()}});
  }
  return listing;
}

Listing list_operations() {
  // In the order of OperandKind.
  constexpr std::array operand_names{"SLOT",           "NUMBER",     "[NUMBER]", "VALUE",           "PRIMITIVE_TYPE",
                                     "CLASS",          "ARRAY_TYPE", "TYPE",     "PRIMITIVE_FIELD", "REFERENCE_FIELD",
                                     "SCRIPTED_CLASS", "USE"};
  Listing listing{.columns = {"name", "operands"}};
  for (const OperationInfo& info : operation_table()) {
    std::string operands;
    for (const OperandInfo& operand : info.operands) {
      operands.append(operands.empty() ? "" : " ").append(operand_names.at(static_cast<std::size_t>(operand.kind)));
    }
    operands += info.has_body ? " { ... }" : "";
    listing.rows.push_back({{"name", info.name}, {"operands", operands}, {"needs", info.needs.names()}});
  }
  return listing;
}

Listing list_targets() {
  Listing listing{.columns = {"name", "description"}};
  const auto add = [&](const std::string& name, std::string_view description) {
    listing.rows.push_back({{"name", name}, {"description", description}});
  };
  for (const NativePreset& preset : native_presets()) {
    add(&preset == native_presets().data() ? "native" : fmt::format("native:{}", preset.name), preset.description);
  }
  add("faulty:FAULT", "the native runtime with one of the faults that 'jmemcheck list faults' shows");
  add("jvm", "the java on PATH");
  add("jvm:COMMAND LINE", "any launcher with its flags; limits, class path and main class are appended");
  add("plugin:FILE.so", "any memory manager behind the C interface of jmemcheck/plugin.h");
  add("FILE.toml", "any of these with a name, flag spellings, environment, deadlines, profile and known failures");
  return listing;
}

Listing list_faults() {
  Listing listing{.columns = {"name", "requirement", "description"}};
  for (const PlantedFault& fault : planted_faults()) {
    listing.rows.push_back(
        {{"name", fault.name}, {"requirement", fault.requirement}, {"description", fault.description}});
  }
  return listing;
}

void print_table(const Listing& listing) {
  std::vector<std::size_t> widths(listing.columns.size());
  for (const Json& row : listing.rows) {
    for (std::size_t i = 0; i + 1 < widths.size(); ++i) {
      widths[i] = std::max(widths[i], row[listing.columns[i]].get<std::string>().size() + 2);
    }
  }
  for (const Json& row : listing.rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      fmt::print("{:<{}}", row[listing.columns[i]].get<std::string>(), widths[i]);
    }
    fmt::print("\n");
  }
}

}  // namespace

ExitStatus list_command(const ListOptions& options) {
  const Listing listing = options.what == "requirements" ? list_requirements()
                          : options.what == "operations" ? list_operations()
                          : options.what == "targets"    ? list_targets()
                                                         : list_faults();
  options.json ? fmt::print("{}\n", listing.rows.dump(1)) : print_table(listing);
  return ExitStatus::success;
}

}  // namespace jmemcheck::cli
