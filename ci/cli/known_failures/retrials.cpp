#include "ci/cli/known_failures/retrials.hpp"

#include <algorithm>

#include "ci/cli/stored_traces.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {
namespace {

const Sightings& sightings_like(const Counterexample& example, const Findings& findings) {
  static const Sightings none;
  const auto found = findings.by_signature.find(example.violation.signature());
  return found == findings.by_signature.end() ? none : found->second;
}

std::vector<std::uint64_t> failing_cases(const Counterexample& example, const Findings& findings) {
  const std::set<std::uint64_t>& numbers = sightings_like(example, findings).case_numbers;
  return {numbers.begin(), numbers.end()};
}

}  // namespace

bool Retrials::shows(const Trace& trace, const std::string& signature) const {
  for (int tries = 0; tries < 3; ++tries) {
    if (retry_stored_traces({{.trace = trace}}, target, {}).by_signature.contains(signature)) {
      return true;
    }
    throw_if_interrupted();
  }
  return false;
}

std::optional<Counterexample> Retrials::failure_without(const OperationNames& omitted,
                                                        const Counterexample& example) const {
  const Findings again = retry(target, failing_cases(example, findings), omitted);
  throw_if_interrupted();
  const Sightings& sightings = sightings_like(example, again);
  for (const Sighting& sighting : sightings.earliest) {
    Counterexample other = examine(sighting);
    if (const std::string cause = other.violation.signature(); cause != example.violation.signature()) {
      if (findings.by_signature.contains(cause)) {
        continue;
      }
      // Nothing else reports that cause, so the failure must stand as it was seen.
      other = unreduced(sighting);
    }
    other.occurrences = sightings.count;
    return other;
  }
  return std::nullopt;
}

std::string Retrials::operation_needed(const OperationNames& omitted, const Counterexample& example) const {
  const Violation& violation = example.violation;
  if (violation.step >= example.trace.operations.size()) {
    return "";
  }
  std::vector<std::uint64_t> sample = failing_cases(example, findings);
  // Each trial of a hang would cost a deadline, and a cause that only shrinking has shown has no cases of its own.
  if (violation.verdict == Verdict::timeout || sample.empty()) {
    return std::string(example.trace.operations[violation.step].info().name);
  }
  if (!omitted.empty()) {
    std::vector<std::uint64_t> left;
    for (const std::uint64_t position : failing_cases(example, retry(target, sample, omitted))) {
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
    const Findings trial = retry(target, sample, more);
    const std::uint64_t checks = trial.tally.checks_of(violation.requirement);
    const bool is_needed = trial.cases >= sample.size() && sightings_like(example, trial).count <= sample.size() / 4;
    if (is_needed && (best.empty() || checks > most_checks)) {
      best = candidate;
      most_checks = checks;
    }
  }
  return best;
}

}  // namespace jmemcheck::cli
