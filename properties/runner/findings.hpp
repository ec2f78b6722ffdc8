// What executing and judging cases on one target has brought to light so far.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/contract/observation.hpp"
#include "model/contract/trace.hpp"
#include "model/oracle/judgement.hpp"

namespace jmemcheck {

// One case in which a violation showed.
struct Sighting {
  std::uint64_t case_number;
  Violation violation;
  Trace trace;
  // The tail of the target's output, where it crashed or hung.
  std::string output;
  // As observations_to_keep() gives them.
  std::optional<std::vector<Word>> observations;
};

// Nothing where there are too many to carry about.
std::optional<std::vector<Word>> observations_to_keep(const Execution& execution);

struct Sightings {
  static constexpr std::size_t most_kept = 3;

  std::uint64_t count = 0;
  // Those with the lowest case numbers, so that the result does not depend on how cases were spread over processes.
  std::vector<Sighting> earliest;
  // Of them all, and of the cases that seemed to hang in the same way but were not waited for.
  std::set<std::uint64_t> case_numbers;
};

// Where an area failed in one case: a point in the plot called `scenario`.
struct Boundary {
  std::string area;
  std::string scenario;
  std::string x_name;
  double x = 0;
  std::string y_name;
  std::int64_t limit_bytes = 0;
  // The throwable and its message; empty if there was none.
  std::string error;
  std::string message;
  double y = 0;
  // For the whole case, with the start of its process.
  double seconds = 0;
};

// Appends the line to the text, unless that has it already.
void add_line(std::string& text, const std::string& line);

struct Findings {
  // Judges one execution and adds what it shows.
  Judgement record(std::uint64_t case_number, const Trace& trace, const TargetTraits& traits,
                   const Execution& execution);

  void add(Findings other);

  // For the way from a worker process to its parent.
  std::string serialise() const;
  static Findings deserialise(std::string_view bytes);

  Tally tally;
  std::uint64_t cases = 0;
  std::map<std::string, Sightings> by_signature;
  // How many cases were not judged to their end, by reason.
  std::map<std::string, std::uint64_t> abandoned;
  std::vector<Boundary> boundaries;
  // Why the target could not go on, if so.
  std::string error;
  // Of the abandoned cases, those that the target did not bring to their end either.
  std::uint64_t unfinished = 0;
  // The ids of the requirements that were at stake in a silence that was cut short and not shown to be mere slowness.
  std::set<std::string> unjudged_hangs;
};

}  // namespace jmemcheck
