#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ci/cli/dump/analysis_output.hpp"
#include "stress/heap_dump/diagnosis.hpp"

namespace jmemcheck::cli {
namespace {

using Json = nlohmann::ordered_json;

// As text, since an id can have more bits than a reader's numbers.
std::string id_text(std::uint64_t id) { return fmt::format("{:#x}", id); }

Json amount_json(const heap_dump::Amount& amount) { return {{"objects", amount.objects}, {"bytes", amount.bytes}}; }

Json path_json(const heap_dump::Path& path) {
  Json steps = Json::array();
  for (const heap_dump::PathStep& step : path) {
    steps.push_back({{"via", step.via}, {"object", step.object}, {"id", id_text(step.id)}});
    if (step.steps_left_out_before != 0) steps.back()["steps_left_out_before"] = step.steps_left_out_before;
  }
  return steps;
}

Json classes_json(const std::vector<heap_dump::ClassAmount>& rows, bool with_retained = false) {
  Json classes = Json::array();
  for (const heap_dump::ClassAmount& row : rows) {
    classes.push_back({{"class", row.class_name}, {"objects", row.amount.objects}, {"bytes", row.amount.bytes}});
    if (with_retained) classes.back()["retained_bytes"] = row.retained_bytes;
  }
  return classes;
}

}  // namespace

std::string analysis_json(const std::string& file, const heap_dump::Analysis& analysis) {
  Json diagnoses = Json::array();
  for (const heap_dump::Diagnosis& diagnosis : analysis.diagnoses) {
    diagnoses.push_back({{"kind", name_of(diagnosis.kind)},
                         {"summary", diagnosis.summary},
                         {"evidence", diagnosis.evidence},
                         {"advice", diagnosis.advice},
                         {"path", path_json(diagnosis.path)}});
  }
  Json holders = Json::array();
  for (const heap_dump::Holder& holder : analysis.holders) {
    holders.push_back({{"held_by", holder.held_by},
                       {"object", holder.object},
                       {"id", id_text(holder.id)},
                       {"retained", amount_json(holder.retained)},
                       {"also_held_by", holder.also_held_by},
                       {"path", path_json(holder.path)},
                       {"contents", classes_json(holder.contents)}});
  }
  const Json document{
      {"schema", 1},
      {"file", file},
      {"layout",
       {{"header_bytes", analysis.vm.header_bytes()},
        {"reference_bytes", analysis.vm.reference_bytes},
        {"alignment_bytes", analysis.vm.alignment_bytes},
        {"inferred", analysis.vm_fits_addresses}}},
      {"all", amount_json(analysis.all)},
      {"live", amount_json(analysis.live)},
      {"classes", analysis.class_count},
      {"missing_objects", analysis.missing_objects},
      {"loaders", {{"count", analysis.loaders.loaders}, {"classes", analysis.loaders.classes}}},
      {"direct_buffers",
       {{"all", amount_json(analysis.direct.buffers)}, {"live", amount_json(analysis.direct.live_buffers)}}},
      {"diagnoses", std::move(diagnoses)},
      {"holders", std::move(holders)},
      {"other_contents", classes_json(analysis.other_contents)},
      {"histogram", classes_json(analysis.histogram, true)},
  };
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace jmemcheck::cli
