// The outcome of one command, as the terminal and results.json show it.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ci/cli/exit_status.hpp"
#include "properties/runner/assessment.hpp"
#include "properties/runner/search.hpp"
#include "properties/runner/selection.hpp"

namespace jmemcheck::cli {

struct KnownFailure {
  std::string reason;
  bool intermittent = false;
};

// What all the shards of a run together were to give a target.
struct Workload {
  // One of the two.
  std::optional<std::uint64_t> cases;
  std::optional<double> seconds;
  std::size_t stored_traces = 0;
};

struct TargetResult {
  bool is_known(const Counterexample& example) const { return known.contains(example.violation.signature()); }
  // Whether a counterexample has the signature.
  bool reports(const std::string& signature) const;
  // Its own, and those under which cases were seen that came down to it.
  std::set<std::string> signatures_behind(const Counterexample& example) const;
  bool counts(const RequirementResult& result) const;
  // Whether a requirement that counts under the profile was checked.
  bool has_checks() const;
  // Whether such a requirement is broken.
  bool has_failure() const;
  // The same, in a way that is not on the known-failure list.
  bool has_new_failure() const;

  // Requires that its requirement is selected.
  void report(Counterexample example);
  void add_error(const std::string& message) { add_line(error, message); }

  std::string name;
  // What followed --target.
  std::string spec;
  TargetDescription description;
  Profile profile = Profile::production;
  std::uint64_t cases = 0;
  std::uint64_t operations = 0;
  // Generating, executing and judging; shrinking is not in it.
  double seconds = 0;
  // Absent in a replay, and until its search begins.
  std::optional<Workload> workload;
  // The default time limit left some of its cases out.
  bool ran_out_of_time = false;
  // Why it could not be run to the end.
  std::string error;
  // What the reader should know beside the verdicts.
  std::vector<std::string> remarks;
  std::vector<RequirementResult> requirements;
  std::vector<Boundary> boundaries;
  // By signature.
  std::map<std::string, Reproducer> reproducers;
  // The listed failures that showed, by signature.
  std::map<std::string, KnownFailure> known;
  // The listed requirements that passed, with the reason of the entry.
  std::map<Requirement, std::string> stale;
};

struct Results {
  ExitStatus exit_status() const;
  // Other shards have the rest of the cases.
  bool is_part() const { return shard && shard->count > 1; }

  std::string mode;
  std::vector<std::string> command;
  std::chrono::system_clock::time_point started = std::chrono::system_clock::now();
  bool interrupted = false;
  std::optional<Shard> shard;
  std::uint64_t seed = 0;
  std::vector<Requirement> selection;
  std::vector<TargetResult> targets;
};

}  // namespace jmemcheck::cli
