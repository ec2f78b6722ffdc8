#include "ci/cli/results/results.hpp"

#include <algorithm>

namespace jmemcheck::cli {

bool TargetResult::counts(const RequirementResult& result) const {
  return jmemcheck::counts(catalogue_entry(result.requirement).level, profile);
}

bool TargetResult::has_checks() const {
  return std::ranges::any_of(requirements, [](const RequirementResult& result) {
    return result.verdict == Verdict::pass || !result.counterexamples.empty();
  });
}

bool TargetResult::has_failure() const {
  return std::ranges::any_of(
      requirements, [&](const RequirementResult& result) { return !result.counterexamples.empty() && counts(result); });
}

ExitStatus Results::exit_status() const {
  const auto was_run = [](const TargetResult& target) { return target.error.empty() && target.has_checks(); };
  if (interrupted || !std::ranges::all_of(targets, was_run)) {
    return ExitStatus::impossible;
  }
  return std::ranges::any_of(targets, &TargetResult::has_failure) ? ExitStatus::failure : ExitStatus::success;
}

}  // namespace jmemcheck::cli
