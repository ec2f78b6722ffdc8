#include "ci/cli/checking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "ci/cli/python_reports.hpp"
#include "ci/cli/text.hpp"
#include "model/contract/text/with_commas.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "sut/targets/process/interruption.hpp"
#include "sut/targets/registry/open_target.hpp"

namespace jmemcheck::cli {
namespace {

// The command line overrides a target file.
Deadlines with_timeout(Deadlines deadlines, std::optional<double> timeout) {
  if (timeout) {
    deadlines.start = deadlines.silence = std::chrono::milliseconds(static_cast<std::int64_t>(*timeout * 1000));
    deadlines.whole_case = std::max(deadlines.whole_case, 3 * deadlines.silence);
  }
  return deadlines;
}

}  // namespace

Checking::Checking(std::string mode, const CheckOptions& options)
    : results_{.mode = std::move(mode), .command = options.command, .selection = select_requirements(options.only)},
      update_known_failures_(options.update_known_failures) {
  // Targets that name the same file share one list, so that an update for one keeps that for the other.
  std::map<std::filesystem::path, std::shared_ptr<KnownFailures>> lists;
  const auto list_in = [&](const std::filesystem::path& file) {
    std::shared_ptr<KnownFailures>& list = lists[std::filesystem::weakly_canonical(std::filesystem::absolute(file))];
    return list ? list : list = std::make_shared<KnownFailures>(file, update_known_failures_);
  };
  const auto common_list = options.known_failures ? list_in(*options.known_failures) : nullptr;
  catch_interruptions();
  for (const std::string& spec : options.targets) {
    if (std::ranges::count(options.targets, spec) > 1) {
      throw std::invalid_argument(fmt::format("target '{}' is given twice", spec));
    }
    const ProgressLine progress;
    progress.show("starting " + spec);
    TargetConfig config;
    try {
      config = configure_target(spec);
      if (std::ranges::count(results_.targets, config.name, &TargetResult::name) > 0) {
        throw TargetError(fmt::format("an earlier target has the name '{}' too; give it another", config.name));
      }
      config.deadlines = with_timeout(config.deadlines, options.timeout);
      targets_.push_back(open_target(config));
    } catch (const TargetError& error) {
      throw TargetError(fmt::format("target '{}': {}", spec, error.what()));
    }
    known_failures_.push_back(common_list || !config.known_failures ? common_list : list_in(*config.known_failures));
    if (update_known_failures_ && !known_failures_.back()) {
      throw std::invalid_argument(
          "--update-known-failures needs --known-failures FILE, or a target file that names one");
    }
    const TargetDescription& description = targets_.back()->description();
    const Profile usual = config.profile.value_or(default_profile(description.traits.capabilities));
    results_.targets.push_back({config.name, spec, description, options.profile.value_or(usual)});
  }
  if (!options.out.empty()) {
    folder_.emplace(options.out, options.command.front());
  }
}

ExitStatus Checking::run(const Explore& explore) {
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    check(*targets_[i], results_.targets[i], explore);
    if (known_failures_[i]) {
      apply_known_failures(*known_failures_[i], results_.targets[i]);
    }
    print_summary(results_.targets[i], folder_ ? &*folder_ : nullptr);
  }
  results_.interrupted = interrupted();
  forget_interruption();
  const bool published = !folder_ || publish();
  if (results_.interrupted) {
    print_error("interrupted; the results are those so far");
  } else if (!std::ranges::all_of(results_.targets, &TargetResult::has_checks)) {
    print_error("no requirement was checked on a target, which is not a pass");
  }
  return published ? results_.exit_status() : ExitStatus::impossible;
}

void Checking::check(const Target& target, TargetResult& result, const Explore& explore) {
  const ProgressLine progress;
  const auto start = std::chrono::steady_clock::now();
  const Findings findings = interrupted() ? Findings{} : explore(target, result, progress);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.cases = findings.cases;
  result.operations = findings.tally.operations;
  result.error = findings.error;
  result.boundaries = findings.boundaries;
  std::ranges::sort(result.boundaries, {},
                    [](const Boundary& each) { return std::tie(each.area, each.scenario, each.x); });
  for (const auto& [reason, count] : findings.abandoned) {
    result.remarks.push_back(fmt::format("Not judged to the end, in {} of the cases: {}.", with_commas(count), reason));
  }
  for (const auto& [signature, sightings] : findings.by_signature) {
    const Violation& violation = sightings.earliest.front().violation;
    if (violation.ends_case && std::ranges::count(results_.selection, violation.requirement) == 0) {
      result.remarks.push_back(fmt::format("{} of the cases ended early on a failure of {}, which is not selected.",
                                           with_commas(sightings.count), violation.requirement.id()));
    }
  }
  result.requirements =
      assess(findings, target.description().traits, results_.selection, [&](const Sighting& sighting) {
        progress.show(fmt::format("{}: shrinking a failure of {}", result.name, sighting.violation.requirement.id()));
        return results_.mode == "replay" ? unreduced(sighting) : reduce(target, sighting, default_shrink_budget);
      });
}

void Checking::apply_known_failures(KnownFailures& list, TargetResult& result) const {
  const bool whole = results_.mode != "replay" && !interrupted() && result.error.empty();
  if (update_known_failures_) {
    TargetResult marked = result;
    list.mark(marked, results_.mode, whole && !results_.shard);
    result.remarks.push_back(list.update(marked, results_.mode, targets_.size() > 1));
  }
  list.mark(result, results_.mode, whole);
}

bool Checking::publish() const {
  const std::string file = folder_->save(results_);
  fmt::print("\nResults: {}\n", one_line(file));
  if (run_python_module("jmemcheck_reports", {"--out=" + folder_->path().string(), "--", file}) !=
      ExitStatus::success) {
    print_error("the report could not be rendered; results.json is whole");
    return false;
  }
  fmt::print("Report:  {}\n", one_line((folder_->path() / "report.html").string()));
  return true;
}

}  // namespace jmemcheck::cli
