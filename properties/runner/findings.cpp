#include "properties/runner/findings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/contract/text/trace_text.hpp"
#include "model/oracle/oracle.hpp"

namespace jmemcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Boundary, area, scenario, x_name, x, y_name, limit_bytes, error, message, y, seconds)

namespace {

using nlohmann::json;

bool would_keep(const Sightings& sightings, std::uint64_t case_number) {
  return sightings.earliest.size() < Sightings::most_kept || case_number < sightings.earliest.back().case_number;
}

void keep(Sightings& sightings, Sighting sighting) {
  auto& earliest = sightings.earliest;
  earliest.insert(std::ranges::upper_bound(earliest, sighting.case_number, {}, &Sighting::case_number),
                  std::move(sighting));
  if (earliest.size() > Sightings::most_kept) {
    earliest.pop_back();
  }
}

json to_array(const Sighting& sighting) {
  const Violation& v = sighting.violation;
  return json::array({sighting.case_number, v.requirement.id(), v.symptom, v.summary, v.expected, v.observed, v.verdict,
                      v.step, v.ends_case, format_trace(sighting.trace), sighting.output,
                      sighting.observations ? json(*sighting.observations) : json()});
}

Sighting from_array(const json& a) {
  return {a[0],
          {Requirement::named(a[1].get<std::string>()), a[2], a[3], a[4], a[5], a[6], a[7], a[8]},
          parse_trace(a[9].get<std::string>(), "a generated trace"),
          a[10],
          a[11].is_null() ? std::nullopt : std::optional(a[11].get<std::vector<Word>>())};
}

}  // namespace

std::optional<std::vector<Word>> observations_to_keep(const Execution& execution) {
  constexpr std::size_t most_words = 1 << 20;
  if (execution.observations.size() > most_words) {
    return std::nullopt;
  }
  return std::vector(execution.observations.begin(), execution.observations.end());
}

void add_line(std::string& text, const std::string& line) {
  if (text.find(line) == std::string::npos) {
    text += (text.empty() ? "" : "\n") + line;
  }
}

Judgement Findings::record(std::uint64_t case_number, const Trace& trace, const TargetTraits& traits,
                           const Execution& execution) {
  Judgement judgement = model::judge(trace, traits, execution, tally);
  ++cases;
  if (judgement.abandoned_because) {
    ++abandoned[*judgement.abandoned_because];
    unfinished += execution.ending == Ending::completed ? 0 : 1;
  }
  for (const Violation& violation : judgement.violations) {
    Sightings& sightings = by_signature[violation.signature()];
    sightings.case_numbers.insert(case_number);
    ++sightings.count;
    if (would_keep(sightings, case_number)) {
      const bool with_output = violation.verdict != Verdict::fail;
      keep(sightings, {case_number, violation, trace, std::string(with_output ? execution.output : ""),
                       observations_to_keep(execution)});
    }
  }
  return judgement;
}

void Findings::add(Findings other) {
  tally.add(other.tally);
  cases += other.cases;
  unfinished += other.unfinished;
  unjudged_hangs.merge(other.unjudged_hangs);
  for (auto& [signature, theirs] : other.by_signature) {
    Sightings& ours = by_signature[signature];
    ours.count += theirs.count;
    ours.case_numbers.merge(theirs.case_numbers);
    for (Sighting& sighting : theirs.earliest) {
      keep(ours, std::move(sighting));
    }
  }
  for (const auto& [reason, count] : other.abandoned) {
    abandoned[reason] += count;
  }
  std::ranges::move(other.boundaries, std::back_inserter(boundaries));
  add_line(error, other.error);
}

// CBOR, because a target's text need not be valid UTF-8.
std::string Findings::serialise() const {
  json sightings = json::object();
  for (const auto& [signature, each] : by_signature) {
    json& entry =
        sightings[signature] = {{"count", each.count}, {"cases", each.case_numbers}, {"earliest", json::array()}};
    for (const Sighting& sighting : each.earliest) {
      entry["earliest"].push_back(to_array(sighting));
    }
  }
  std::string bytes;
  json::to_cbor(json::array({tally.checks, tally.operations, cases, abandoned, boundaries, error, sightings, unfinished,
                             unjudged_hangs}),
                bytes);
  return bytes;
}

Findings Findings::deserialise(std::string_view bytes) {
  const json all = json::from_cbor(bytes);
  Findings findings{{all[0], all[1]}, all[2], {}, all[3], all[4], all[5], all[7], all[8]};
  for (const auto& [signature, entry] : all[6].items()) {
    Sightings& sightings = findings.by_signature[signature];
    sightings.count = entry["count"];
    entry["cases"].get_to(sightings.case_numbers);
    for (const json& sighting : entry["earliest"]) {
      sightings.earliest.push_back(from_array(sighting));
    }
  }
  return findings;
}

}  // namespace jmemcheck
