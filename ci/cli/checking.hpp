// What the commands that check targets have in common: opening them, assessing each, and publishing the results.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ci/cli/known_failures/matching.hpp"
#include "ci/cli/results/output_folder.hpp"
#include "ci/cli/results/terminal.hpp"
#include "sut/targets/registry/target_config.hpp"

namespace jmemcheck::cli {

struct CheckOptions {
  // The program's own arguments, its name first.
  std::vector<std::string> command;
  std::vector<std::string> targets{"native"};
  std::string only = "*";
  // Chosen by target if absent.
  std::optional<Profile> profile;
  // Seconds that a target may take to start, or go without progress.
  std::optional<double> timeout;
  std::optional<std::string> known_failures;
  bool update_known_failures = false;
  // Nothing is written if it is empty.
  std::string out;
};

class Checking {
 public:
  // Gathers the findings on one target, and may add remarks to its result.
  using Explore = std::function<Findings(const Target&, TargetResult&, const ProgressLine&)>;

  // Refuses a bad option, target file or folder before any target starts, by throwing.
  Checking(std::string mode, const CheckOptions& options);

  Results& results() { return results_; }

  // Explores each target in turn and prints its summary, then writes results.json and the reports.
  // Failures are shrunk, except in a replay. A target that does not start has that as its error.
  ExitStatus run(const Explore& explore, const Retry& retry);

 private:
  void add_target(const std::string& spec, const CheckOptions& options);
  FailureList* list_in(const std::optional<std::filesystem::path>& file);
  void open_targets();
  void save_progress(TargetResult& latest) const;
  void check(std::size_t index, const Explore& explore, const Retry& retry);
  void apply_known_failures(FailureList& list, TargetResult& result, const Retrials& retrials) const;
  bool publish() const;

  Results results_;
  // In step with results_.targets.
  std::vector<TargetConfig> configs_;
  // In step too. Null unless it has started.
  std::vector<std::unique_ptr<Target>> targets_;
  // In step too. Targets may share a list, or have none.
  std::vector<FailureList*> known_failures_;
  // One for each file, so that an update for one target keeps that for another.
  std::map<std::filesystem::path, FailureList> lists_;
  bool update_known_failures_;
  std::optional<OutputFolder> folder_;
};

}  // namespace jmemcheck::cli
