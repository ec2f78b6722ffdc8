#include "ci/cli/known_failures/retrials.hpp"

#include <algorithm>

#include "ci/cli/stored_traces.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {
namespace {

std::vector<std::uint64_t> failing_cases(const std::set<std::string>& signatures, const Findings& findings) {
  std::set<std::uint64_t> numbers;
  for (const auto& [signature, sightings] : findings.by_signature) {
    if (signatures.contains(signature)) {
      numbers.insert(sightings.case_numbers.begin(), sightings.case_numbers.end());
    }
  }
  return {numbers.begin(), numbers.end()};
}

Findings run_again(const Retry& retry, const Target& target, std::span<const std::uint64_t> cases,
                   const OperationNames& omitted) {
  Findings again = retry(target, cases, omitted);
  throw_if_interrupted();
  if (!again.error.empty()) {
    throw TargetError("the cases of a listed failure could not be run again: " + again.error);
  }
  return again;
}

// A case that the model leaves after a legal outcome has been judged as far as any run of it could be, and one that
// ends in a death that the run has met too is accounted for there.
std::uint64_t unjudged_in(const Findings& again, const Findings& run) {
  std::uint64_t count = again.unfinished;
  for (const auto& [signature, sightings] : again.by_signature) {
    const bool is_death = sightings.earliest.front().violation.verdict != Verdict::fail;
    count += is_death && !run.by_signature.contains(signature) ? sightings.count : 0;
  }
  return count;
}

// Of a single trace.
std::string why_not_judged(const Findings& findings) {
  for (const auto& [signature, sightings] : findings.by_signature) {
    if (sightings.earliest.front().violation.ends_case) {
      return "it ends early, on " + signature;
    }
  }
  return !findings.error.empty()       ? findings.error
         : findings.cases == 0         ? "the target lacks a capability that it needs"
         : !findings.abandoned.empty() ? findings.abandoned.begin()->first
                                       : "";
}

}  // namespace

Rerun Retrials::rerun(const Trace& trace, const std::string& signature) const {
  std::string doubt;
  for (int tries = 0; tries < 3; ++tries) {
    const Findings again = retry_stored_traces({{"trace", trace}}, target, {});
    throw_if_interrupted();
    if (const auto found = again.by_signature.find(signature); found != again.by_signature.end()) {
      return {found->second.earliest.front()};
    }
    doubt = doubt.empty() ? why_not_judged(again) : doubt;
  }
  return {.doubt = doubt};
}

Retried Retrials::retry_without(const OperationNames& omitted, const Counterexample& example,
                                const TargetResult& result) const {
  const std::set<std::string> signatures = result.signatures_behind(example);
  const std::string own = example.violation.signature();
  std::uint64_t unjudged = 0;
  // A busy machine may cut a case short once.
  for (int tries = 0; tries < 2; ++tries) {
    const Findings again = run_again(retry, target, failing_cases(signatures, findings), omitted);
    for (const auto& [signature, sightings] : again.by_signature) {
      if (!signatures.contains(signature)) {
        continue;
      }
      for (const Sighting& sighting : sightings.earliest) {
        // If nothing else reports its cause, the failure must stand as it was seen.
        Counterexample other = examine(sighting, [&](const Violation& cause) {
          return cause.signature() == own || result.reports(cause.signature());
        });
        if (const std::string cause = other.violation.signature(); cause != own && result.reports(cause)) {
          continue;
        }
        other.occurrences = sightings.count;
        return {std::move(other)};
      }
    }
    unjudged = unjudged_in(again, findings);
    if (unjudged == 0) {
      break;
    }
  }
  return {.unjudged = unjudged};
}

std::string Retrials::operation_needed(const OperationNames& omitted, const Counterexample& example,
                                       const TargetResult& result) const {
  const Violation& violation = example.violation;
  if (violation.step >= example.trace.operations.size()) {
    return "";
  }
  std::set<std::string> signatures = result.signatures_behind(example);
  // One that is reported too has cases of another fault.
  std::erase_if(signatures,
                [&](const std::string& each) { return each != violation.signature() && result.reports(each); });
  std::vector<std::uint64_t> sample = failing_cases(signatures, findings);
  // Each trial of a hang would cost a deadline, and a cause that only shrinking has shown may have no cases of its own.
  if (violation.verdict == Verdict::timeout || sample.empty()) {
    return std::string(example.trace.operations[violation.step].info().name);
  }
  // These trials only choose among operations, so they need not sit out a hang.
  const std::unique_ptr<Target> impatient = target.impatient(std::chrono::seconds(1));
  if (!omitted.empty()) {
    std::vector<std::uint64_t> left;
    for (const std::uint64_t position : failing_cases(signatures, run_again(retry, *impatient, sample, omitted))) {
      if (position < sample.size()) {
        left.push_back(sample[position]);
      }
    }
    sample = std::move(left);
  }
  sample.resize(std::min<std::size_t>(sample.size(), std::max(8, target.description().cases_per_batch)));

  std::string best;
  std::uint64_t most_checks = 0;
  for (const std::string& candidate : operations_in(example.trace)) {
    OperationNames more = omitted;
    if (!more.insert(candidate).second) {
      continue;
    }
    const Findings trial = run_again(retry, *impatient, sample, more);
    const std::uint64_t checks = trial.tally.checks_of(violation.requirement);
    const bool is_needed = failing_cases(signatures, trial).size() <= sample.size() / 4;
    if (is_needed && (best.empty() || checks > most_checks)) {
      best = candidate;
      most_checks = checks;
    }
  }
  return best;
}

}  // namespace jmemcheck::cli
