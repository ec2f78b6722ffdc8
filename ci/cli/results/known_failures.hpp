// A list of failures that a team has accepted for now, as docs/ci.md describes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ci/cli/results/results.hpp"
#include "ci/cli/results/retrials.hpp"

namespace jmemcheck::cli {

// What decides whether an entry should have shown.
struct Occasion {
  std::string mode;
  // The target went through all the cases that it was given, and those were not a replay.
  bool is_finished = false;
  bool is_shard = false;
  bool has_other_targets = false;
};

class KnownFailures {
 public:
  // A file that does not exist is an empty list if `may_be_new`. Throws std::runtime_error with file and line.
  KnownFailures(std::filesystem::path file, bool may_be_new);

  // Marks the failures that are listed, and the listed requirements that passed. A counterexample that is listed gives
  // way to one with the same signature that is not, if the retrials find one.
  void mark(TargetResult& target, const Occasion& occasion, const Retrials& retrials) const;

  // The same, but first deletes the stale entries and appends some for the failures that count and are not listed. The
  // rest of the file stays as it is. Adds a remark on what changed.
  void update(TargetResult& target, const Occasion& occasion, const Retrials& retrials);

 private:
  struct Entry {
    bool concerns(const TargetResult& target) const;
    bool is_stale(const TargetResult& target, const Occasion& occasion) const;

    Requirement requirement;
    std::string symptom;
    KnownFailure known;
    // It must still fail, or the failure that was listed is gone.
    std::optional<Trace> trace;
    // Empty for any.
    std::string operation;
    std::string target_pattern;
    std::string mode;
    // Its lines in the file, from 1.
    std::size_t first_line = 0;
    std::size_t last_line = 0;
  };

  void parse();
  // Marks it as known, or says why entries with its signature do not cover it. Gives the operations that those name.
  OperationNames mark_failure(TargetResult& target, Counterexample& example, const Retrials& retrials,
                              std::vector<std::string>& remarks) const;
  std::ptrdiff_t remove_stale(const TargetResult& target, const Occasion& occasion);
  // Appends entries until the failure is known, and gives their number.
  int cover(TargetResult& target, Counterexample example, const Occasion& occasion, const Retrials& retrials);

  std::filesystem::path file_;
  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace jmemcheck::cli
