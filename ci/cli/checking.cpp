#include "ci/cli/checking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <tuple>

#include "ci/cli/known_failures/updating.hpp"
#include "ci/cli/python_reports.hpp"
#include "ci/cli/results/reproducers.hpp"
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
    deadlines.start = deadlines.silence =
        std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(*timeout));
    deadlines.whole_case = std::max(deadlines.whole_case, 3 * deadlines.silence);
  }
  return deadlines;
}

std::vector<std::string> replay_options(const CheckOptions& options) {
  std::vector<std::string> words;
  if (options.profile) {
    words.insert(words.end(), {"--profile", std::string(name_of(*options.profile))});
  }
  if (options.timeout) {
    words.insert(words.end(), {"--timeout", fmt::format("{}", *options.timeout)});
  }
  return words;
}

void remark_on_unselected_failures(const Findings& findings, std::span<const Requirement> selection,
                                   TargetResult& result) {
  std::map<Requirement, std::uint64_t> ended_early;
  for (const auto& [signature, sightings] : findings.by_signature) {
    const Violation& violation = sightings.earliest.front().violation;
    if (violation.ends_case && std::ranges::count(selection, violation.requirement) == 0) {
      ended_early[violation.requirement] += sightings.count;
    }
  }
  for (const auto& [requirement, count] : ended_early) {
    result.remarks.push_back(fmt::format("{} of the cases ended early on a failure of {}, which is not selected.",
                                         with_commas(count), requirement.id()));
  }
}

// No step may cost the results so far. Gives whether it came to its end.
bool try_step(TargetResult& result, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Interrupted&) {
    return false;
  } catch (const std::exception& error) {
    result.add_error(error.what());
    return false;
  }
}

void explain_limitations(TargetResult& result) {
  for (const Limitation& limitation : result.description.limitations) {
    result.remarks.push_back(limitation.why);
    for (RequirementResult& each : result.requirements) {
      const CapabilitySet needs = catalogue_entry(each.requirement).needs;
      if (!each.reason.empty() && !needs.without(limitation.of).has(needs)) {
        each.reason += (each.reason.ends_with('.') ? " " : ". ") + limitation.why;
      }
    }
  }
}

}  // namespace

Checking::Checking(std::string mode, const CheckOptions& options)
    : results_{.mode = std::move(mode), .command = options.command, .selection = select_requirements(options.only)},
      update_known_failures_(options.update_known_failures) {
  // A bad list is refused before any target starts.
  list_in(options.known_failures);
  catch_interruptions();
  std::signal(SIGPIPE, SIG_IGN);  // a reader that leaves must not cost the results
  for (const std::string& spec : options.targets) {
    try {
      add_target(spec, options);
    } catch (const TargetError& error) {
      throw TargetError(fmt::format("target '{}': {}", spec, error.what()));
    }
  }
  if (!options.out.empty()) {
    folder_.emplace(options.out, options.command.front(), replay_options(options));
  }
  if (update_known_failures_) {
    std::ranges::for_each(known_failures_, &FailureList::require_writable);
  }
}

void Checking::add_target(const std::string& spec, const CheckOptions& options) {
  TargetConfig config = configure_target(spec);
  if (std::ranges::count(results_.targets, config.name, &TargetResult::name) > 0) {
    throw TargetError(fmt::format("an earlier target has the name '{}' too", config.name));
  }
  known_failures_.push_back(options.known_failures ? list_in(options.known_failures) : list_in(config.known_failures));
  if (update_known_failures_ && known_failures_.back() == nullptr) {
    throw std::invalid_argument("--update-known-failures needs --known-failures FILE, or a target file that names one");
  }
  config.deadlines = with_timeout(config.deadlines, options.timeout);
  // A built-in target starts nothing, so it can fail only by a wrong name.
  const bool is_built_in = config.kind == TargetKind::native || config.kind == TargetKind::faulty;
  targets_.push_back(is_built_in ? open_target(config) : nullptr);
  if (options.profile) {
    config.profile = options.profile;
  }
  results_.targets.push_back({config.name, spec, {}, config.profile.value_or(Profile::production)});
  configs_.push_back(std::move(config));
}

void Checking::open_targets() {
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    TargetResult& result = results_.targets[i];
    try_step(result, [&] {
      const ProgressLine progress;
      progress.show("starting " + result.spec);
      if (!targets_[i]) {
        targets_[i] = open_target(configs_[i]);
      }
      result.description = targets_[i]->description();
      result.profile = configs_[i].profile.value_or(default_profile(result.description.traits.capabilities));
    });
    print_error_of(result);
  }
}

// So that a run that is killed leaves what it had found, marked as interrupted.
void Checking::save_progress(TargetResult& latest) const {
  if (folder_) {
    Results so_far = results_;
    so_far.interrupted = true;
    try_step(latest, [&] { folder_->save(so_far); });
  }
}

FailureList* Checking::list_in(const std::optional<std::filesystem::path>& file) {
  if (!file) {
    return nullptr;
  }
  const std::filesystem::path key = std::filesystem::weakly_canonical(std::filesystem::absolute(*file));
  return &lists_.try_emplace(key, *file, update_known_failures_).first->second;
}

ExitStatus Checking::run(const Explore& explore, const Retry& retry) {
  if (folder_) {
    folder_->discard_results();
  }
  open_targets();
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    if (!targets_[i]) {
      continue;
    }
    check(i, explore, retry);
    TargetResult& result = results_.targets[i];
    if (folder_) {
      try_step(result, [&] { add_reproducers(*targets_[i], result); });
      try_step(result, [&] { folder_->save_failures(result); });
    }
    save_progress(result);
    print_summary(result, folder_ ? &*folder_ : nullptr);
  }
  results_.interrupted = interrupted();
  forget_interruption();
  const bool published = !folder_ || publish();
  if (results_.interrupted) {
    print_error("interrupted; the results are those so far");
  }
  for (const TargetResult& result : results_.targets) {
    if (!results_.interrupted && !result.requirements.empty() && !result.has_checks()) {
      print_error(
          fmt::format("target '{}': no requirement was checked that counts under the profile {}, which is not a pass",
                      result.spec, name_of(result.profile)));
    }
  }
  return published ? results_.exit_status() : ExitStatus::impossible;
}

void Checking::check(std::size_t index, const Explore& explore, const Retry& retry) {
  const Target& target = *targets_[index];
  TargetResult& result = results_.targets[index];
  const ProgressLine progress;
  const auto start = std::chrono::steady_clock::now();
  Findings findings;
  try_step(result, [&] {
    throw_if_interrupted();
    findings = explore(target, result, progress);
    result.error = findings.error;
  });
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.cases = findings.cases;
  result.operations = findings.tally.operations;
  result.boundaries = findings.boundaries;
  std::ranges::sort(result.boundaries, {},
                    [](const Boundary& each) { return std::tie(each.area, each.scenario, each.x); });
  for (const auto& [reason, count] : findings.abandoned) {
    result.remarks.push_back(fmt::format("Not judged to the end, in {} of the cases: {}.", with_commas(count), reason));
  }
  remark_on_unselected_failures(findings, results_.selection, result);
  if (!findings.by_signature.empty()) {
    result.requirements = assess(findings, target.description().traits, results_.selection, as_seen);
    save_progress(result);
  }
  FailureList* const list = known_failures_[index];
  const auto examine = [&](const Sighting& sighting, const MayBlame& may_blame) {
    progress.show(fmt::format("{}: shrinking a failure of {}", result.name, sighting.violation.requirement.id()));
    Counterexample example = unreduced(sighting);
    if (results_.mode != "replay") {
      try_step(result, [&] {
        const bool is_covered = list != nullptr && list->covers_all(sighting.violation.signature(), result.name);
        std::optional<Counterexample> confirmed = is_covered ? confirm_unreduced(target, sighting) : std::nullopt;
        example = confirmed ? std::move(*confirmed) : reduce(target, sighting, default_shrink_budget, may_blame);
      });
    }
    return example;
  };
  result.requirements = assess(findings, target.description().traits, results_.selection, examine);
  if (list != nullptr) {
    progress.show(result.name + ": holding the failures against the known ones");
    apply_known_failures(*list, result, {target, findings, retry, examine});
  }
  explain_limitations(result);
}

void Checking::apply_known_failures(FailureList& list, TargetResult& result, const Retrials& retrials) const {
  Occasion occasion{
      .mode = results_.mode,
      .is_finished = results_.mode != "replay" && !interrupted() && result.error.empty() && !result.ran_out_of_time,
      .is_part = results_.is_part()};
  std::ranges::transform(results_.targets, std::back_inserter(occasion.other_targets), &TargetResult::name);
  std::erase(occasion.other_targets, result.name);
  if (update_known_failures_) {
    // Entries that were not saved must mark nothing.
    FailureList edited = list;
    TargetResult marked = result;
    if (try_step(result, [&] { update_known_failures(edited, marked, occasion, retrials); })) {
      list = std::move(edited);
      marked.error = result.error;
      result = std::move(marked);
      return;
    }
    result.remarks.push_back(fmt::format("{} was not updated.", list.file().string()));
  }
  if (!try_step(result, [&] { Matching{list, result, occasion, retrials}.mark_all(); })) {
    result.remarks.push_back(
        fmt::format("Not every failure was held against {}, so some may be known.", list.file().string()));
  }
}

bool Checking::publish() const {
  const std::string file = folder_->save(results_);
  print_out("\nResults: {}\n", one_line(file));
  if (run_python_module("jmemcheck_reports", {"--out=" + folder_->path().string(), "--", file}) !=
      ExitStatus::success) {
    print_error("the report could not be rendered; results.json is whole");
    return false;
  }
  print_out("Report:  {}\n", one_line((folder_->path() / "report.html").string()));
  return true;
}

}  // namespace jmemcheck::cli
