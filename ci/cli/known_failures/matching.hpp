// Holds the results of a target against a list of known failures.
#pragma once

#include "ci/cli/known_failures/failure_list.hpp"
#include "ci/cli/known_failures/retrials.hpp"

namespace jmemcheck::cli {

// What decides whether an entry should have shown.
struct Occasion {
  std::string mode;
  // The target went through all the cases that it was given, and those were not a replay.
  bool is_finished = false;
  bool is_part = false;
  // The names of the run's other targets.
  std::vector<std::string> other_targets;
};

struct Matching {
  // Marks the failures that are listed, and the listed requirements that passed.
  void mark_all() const;
  void mark_failures() const;

  // Marks it as known, or adds to `remarks` why the entries with its signature do not cover it. Gives the operations
  // that those name. It gives way to a counterexample with the same signature that needs none of them, if there is one.
  OperationNames mark(Counterexample& example, std::vector<std::string>& remarks) const;

  // Gives each failure that is not known to `visit` once, also those that retrials add meanwhile.
  void for_each_new_failure(const std::function<void(Counterexample, bool counts)>& visit) const;

  // An entry whose trace still fails is not stale: the trace becomes the known failure of its requirement.
  std::vector<const ListedFailure*> find_stale() const;

  const FailureList& list;
  TargetResult& target;
  const Occasion& occasion;
  const Retrials& retrials;
};

}  // namespace jmemcheck::cli
