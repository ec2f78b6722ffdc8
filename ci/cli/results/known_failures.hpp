// A list of failures that a team has accepted for now, as docs/ci.md describes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ci/cli/results/results.hpp"

namespace jmemcheck::cli {

class KnownFailures {
 public:
  // A file that does not exist is an empty list if `may_be_new`. Throws std::runtime_error with file and line.
  KnownFailures(std::filesystem::path file, bool may_be_new);

  // Marks the failures that are listed. Where the run was `whole`, also the listed requirements that passed.
  void mark(TargetResult& target, const std::string& mode, bool whole);

  // Appends an entry for each failure of the target that counts and is not listed, and deletes those that mark() found
  // stale. The rest of the file stays as it is. Gives a sentence on what changed.
  std::string update(const TargetResult& target, const std::string& mode, bool name_target);

 private:
  struct Entry {
    Requirement requirement;
    std::string symptom;
    KnownFailure known;
    // Empty for any.
    std::string target_pattern;
    std::string mode;
    // Its lines in the file, from 1.
    std::size_t first_line = 0;
    std::size_t last_line = 0;
    bool stale = false;
  };

  void parse();

  std::filesystem::path file_;
  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace jmemcheck::cli
