// The folder that --out names: results.json, the reports, and in failures/ the files of each counterexample.
#pragma once

#include <filesystem>
#include <string>

#include "ci/cli/results/results.hpp"

namespace jmemcheck::cli {

struct SavedTrace {
  // Relative to the folder.
  std::string path;
  std::string text;
  std::string replay_command;
  // Null unless the target has one. The path is empty if it has no source.
  const Reproducer* reproducer = nullptr;
  std::string reproducer_path;
};

class OutputFolder {
 public:
  // Creates the folder and tries writing to it, so that a run does not find out at its end. `program` is how the
  // user called jmemcheck, and `replay_options` are those of the run that a replay needs too. Throws
  // std::runtime_error.
  OutputFolder(std::filesystem::path folder, std::string program, std::vector<std::string> replay_options);

  const std::filesystem::path& path() const { return folder_; }

  // Removes the results and reports of an earlier run, which could pass for those of one that is killed.
  void discard_results() const;

  // The name depends on the content, so no run overwrites the counterexample of another.
  SavedTrace describe(const TargetResult& target, const Counterexample& example) const;

  // Writes the files that describe() names.
  void save_failures(const TargetResult& target) const;

  // Gives the path of results.json.
  std::filesystem::path save(const Results& results) const;

 private:
  std::filesystem::path folder_;
  std::string program_;
  std::vector<std::string> replay_options_;
};

}  // namespace jmemcheck::cli
