#include "ci/cli/results/results.hpp"

#include <algorithm>

namespace jmemcheck::cli {

bool TargetResult::reports(const std::string& signature) const {
  const auto has_it = [&](const Counterexample& example) { return example.violation.signature() == signature; };
  return std::ranges::any_of(requirements, [&](const RequirementResult& result) {
    return std::ranges::any_of(result.counterexamples, has_it);
  });
}

std::set<std::string> TargetResult::signatures_behind(const Counterexample& example) const {
  const std::string own = example.violation.signature();
  std::set<std::string> signatures;
  for (const RequirementResult& result : requirements) {
    if (const auto seen = result.seen_as.find(own); seen != result.seen_as.end()) {
      signatures = seen->second;
    }
  }
  signatures.insert(own);
  return signatures;
}

bool TargetResult::counts(const RequirementResult& result) const {
  return jmemcheck::counts(catalogue_entry(result.requirement).level, profile);
}

bool TargetResult::has_checks() const {
  return std::ranges::any_of(requirements, [&](const RequirementResult& result) {
    return counts(result) && (result.verdict == Verdict::pass || !result.counterexamples.empty());
  });
}

bool TargetResult::has_failure() const {
  return std::ranges::any_of(
      requirements, [&](const RequirementResult& result) { return !result.counterexamples.empty() && counts(result); });
}

bool TargetResult::has_new_failure() const {
  const auto is_new = [&](const Counterexample& example) { return !is_known(example); };
  return std::ranges::any_of(requirements, [&](const RequirementResult& result) {
    return counts(result) && std::ranges::any_of(result.counterexamples, is_new);
  });
}

void TargetResult::report(Counterexample example) {
  const auto result = std::ranges::find(requirements, example.violation.requirement, &RequirementResult::requirement);
  result->add(std::move(example));
}

ExitStatus Results::exit_status() const {
  const auto was_run = [](const TargetResult& target) { return target.error.empty() && target.has_checks(); };
  if (interrupted || !std::ranges::all_of(targets, was_run)) {
    return ExitStatus::impossible;
  }
  // The failure that an entry expects may lie in another shard, so only their merge can call it stale.
  const auto is_red = [&](const TargetResult& target) {
    return target.has_new_failure() || (!is_part() && !target.stale.empty());
  };
  return std::ranges::any_of(targets, is_red) ? ExitStatus::failure : ExitStatus::success;
}

}  // namespace jmemcheck::cli
