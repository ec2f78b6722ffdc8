#include "ci/cli/results/results_json.hpp"

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "model/contract/text/trace_text.hpp"

namespace jmemcheck::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema_version = 1;

std::string iso_time(std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&seconds))};
}

Json failure_json(const Counterexample& example, const SavedTrace& saved, bool known) {
  const Violation& violation = example.violation;
  const auto& operations = example.trace.operations;
  Json json{{"verdict", name_of(violation.verdict)},
            {"symptom", violation.symptom},
            {"summary", violation.summary},
            {"expected", violation.expected},
            {"observed", violation.observed},
            {"operation", operations.empty() ? "" : format_operation(example.trace, operations[violation.step])},
            {"step", operations.empty() ? 0 : violation.step + 1},
            {"steps", operations.size()},
            {"original_steps", example.original_steps},
            {"occurrences", example.occurrences},
            {"repeats", {{"failed", example.failed_reruns}, {"runs", example.reruns}}},
            {"counterexample", saved.path},
            {"trace", saved.text},
            {"replay", saved.replay_command},
            {"known", known}};
  if (!example.output.empty()) {
    json["output"] = example.output;
  }
  if (const Reproducer* const reproducer = saved.reproducer) {
    json["reproducer"] = {{"path", saved.reproducer_path},
                          {"source", reproducer->source},
                          {"command", reproducer->command},
                          {"reproduced", reproducer->reproduced ? Json(*reproducer->reproduced) : Json()},
                          {"outcome", reproducer->outcome}};
  }
  return json;
}

Json requirement_json(const TargetResult& target, const RequirementResult& result, const OutputFolder& folder) {
  Json json{{"id", result.requirement.id()},      {"level", name_of(catalogue_entry(result.requirement).level)},
            {"verdict", name_of(result.verdict)}, {"checks", result.checks},
            {"counterexample", nullptr},          {"counts", target.counts(result)}};
  if (!result.reason.empty()) {
    json["reason"] = result.reason;
  }
  if (result.is_suspect) {
    json["suspect"] = true;
  }
  for (const Counterexample& example : result.counterexamples) {
    json["failures"].push_back(failure_json(example, folder.describe(target, example), target.is_known(example)));
    json["counterexample"] = json["failures"].front()["counterexample"];
  }
  const auto is_known = [&](const Counterexample& example) { return target.is_known(example); };
  if (!result.counterexamples.empty() && std::ranges::all_of(result.counterexamples, is_known)) {
    const KnownFailure& known = target.known.at(result.counterexamples.front().violation.signature());
    json["known"] = {{"reason", known.reason}, {"intermittent", known.intermittent}};
  }
  if (const auto stale = target.stale.find(result.requirement); stale != target.stale.end()) {
    json["stale_known"] = stale->second;
  }
  return json;
}

Json boundary_json(const Boundary& boundary) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"area", boundary.area},
          {"scenario", boundary.scenario},
          {"x_name", boundary.x_name},
          {"x", boundary.x},
          {"y_name", boundary.y_name},
          {"y", boundary.y},
          {"limit_bytes", boundary.limit_bytes},
          {"error", or_null(boundary.error)},
          {"message", or_null(boundary.message)},
          {"seconds", boundary.seconds}};
}

Json target_json(const TargetResult& target, const OutputFolder& folder) {
  Json json{{"name", target.name},
            {"spec", target.spec},
            {"version", target.description.version},
            {"profile", name_of(target.profile)},
            {"capabilities", target.description.traits.capabilities.names()},
            {"cases", target.cases},
            {"operations", target.operations},
            {"seconds", target.seconds},
            {"requirements", Json::array()}};
  if (const std::optional<Workload>& workload = target.workload) {
    json["plan"] = {{"cases", workload->cases ? Json(*workload->cases) : Json()},
                    {"seconds", workload->seconds ? Json(*workload->seconds) : Json()},
                    {"stored_traces", workload->stored_traces},
                    {"cut_short", target.ran_out_of_time}};
  }
  if (!target.error.empty()) {
    json["error"] = target.error;
  }
  if (!target.remarks.empty()) {
    json["remarks"] = target.remarks;
  }
  for (const RequirementResult& result : target.requirements) {
    json["requirements"].push_back(requirement_json(target, result, folder));
  }
  for (const Boundary& boundary : target.boundaries) {
    json["boundaries"].push_back(boundary_json(boundary));
  }
  return json;
}

}  // namespace

std::string results_json(const Results& results, const OutputFolder& folder) {
  Json json{{"schema", schema_version},
            {"seed", results.seed},
            {"tool_version", JMEMCHECK_VERSION},
            {"mode", results.mode},
            {"command", results.command},
            {"started", iso_time(results.started)},
            {"interrupted", results.interrupted},
            {"shard", results.shard ? Json{{"index", results.shard->index}, {"count", results.shard->count}} : Json()},
            {"targets", Json::array()},
            {"catalogue", Json::array()}};
  for (const TargetResult& target : results.targets) {
    json["targets"].push_back(target_json(target, folder));
  }
  for (const Requirement requirement : results.selection) {
    const CatalogueEntry& entry = catalogue_entry(requirement);
    json["catalogue"].push_back({{"id", requirement.id()},
                                 {"area", entry.area},
                                 {"level", name_of(entry.level)},
                                 {"statement", entry.statement},
                                 {"source", entry.source}});
  }
  // A target's text need not be valid UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace jmemcheck::cli
