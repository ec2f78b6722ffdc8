#include "model/oracle/explanation.hpp"

#include <algorithm>

#include "model/oracle/judge.hpp"

namespace jmemcheck::model {
namespace {

Scribe take_down(const Trace& trace, const TargetTraits& traits, std::span<const Word> observations,
                 const Violation* up_to) {
  Scribe scribe{up_to};
  Tally uncounted;
  const Execution execution{observations};
  Judge(trace, traits, execution, uncounted, &scribe).judge_trace();
  return scribe;
}

// The furthest value from `from` towards `limit` up to which `holds` does. Both are at least 0. Doubling or halving
// first keeps the search from leaping over a band of right values.
std::int64_t furthest(std::int64_t from, std::int64_t limit, const std::function<bool(std::int64_t)>& holds) {
  std::int64_t beyond = from;
  do {
    from = beyond;
    beyond = limit > from ? std::min(2 * from + 1, limit) : from / 2;
  } while (from != limit && holds(beyond));
  while (from != limit && std::abs(beyond - from) > 1) {
    const std::int64_t middle = from + (beyond - from) / 2;
    (holds(middle) ? from : beyond) = middle;
  }
  return from;
}

// A value that was wrong in one round of a loop is worth checking in the rounds before it.
void mark_what_matters(Transcript& transcript) {
  const std::vector<Expectation>& last = transcript.back().expectations;
  const bool was_unmet = !last.empty() && !last.back().is_met;
  for (TranscribedRecord& record : transcript) {
    for (Expectation& each : record.expectations) {
      each.matters =
          was_unmet && each.subject == last.back().subject && (&record != &transcript.back() || &each == &last.back());
    }
  }
}

}  // namespace

Transcript transcribe(const Trace& trace, const TargetTraits& traits, std::span<const Word> observations) {
  return take_down(trace, traits, observations, nullptr).transcript;
}

Failure explain(const Trace& trace, const TargetTraits& traits, std::span<const Word> observations,
                const Violation& violation) {
  Failure failure{violation.requirement,
                  violation.symptom,
                  violation.summary,
                  violation.expected,
                  violation.observed,
                  violation.step,
                  take_down(trace, traits, observations, &violation).transcript};
  if (failure.transcript.empty()) {
    return failure;
  }
  mark_what_matters(failure.transcript);
  failure.failing_range = [&trace, &traits, observations, violation, records = failure.transcript.size(),
                           values = failure.transcript.back().seen.values](std::size_t position) {
    std::vector<Word> altered(observations.begin(), observations.end());
    Word& value = altered.at(values.data() - observations.data() + position);
    const auto seen = static_cast<std::int64_t>(value);
    const auto still_fails = [&](std::int64_t other) {
      value = other;
      const Scribe scribe = take_down(trace, traits, altered, &violation);
      return scribe.has_arrived && scribe.transcript.size() == records;
    };
    constexpr std::int64_t beyond_any_count = std::int64_t{1} << 48;
    return seen < 0 || seen > beyond_any_count
               ? ValueRange{seen, seen}
               : ValueRange{furthest(seen, 0, still_fails), furthest(seen, beyond_any_count, still_fails)};
  };
  return failure;
}

}  // namespace jmemcheck::model
