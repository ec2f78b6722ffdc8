// Executes and judges numbered cases on one target, in several processes.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "properties/runner/findings.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck {

// One of `count` parts of a run, numbered from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

struct SearchPlan {
  // Called in the worker processes.
  std::function<Trace(std::uint64_t case_number)> make_case;
  // Of all shards together. The search ends at whichever of the two limits comes first.
  std::uint64_t cases = 0;
  std::optional<std::chrono::duration<double>> time;
  int jobs = 1;
  Shard shard;
  // If set, each case gets a process of its own, and this says what it measured.
  std::function<std::vector<Boundary>(std::uint64_t case_number, const Execution&)> measure;
  // Ends the search soon after the first violation for which this holds.
  std::function<bool(const Violation&)> stop_at;
  // Unless set, a worker waits only briefly after its first hang. It then sits out one hang of each signature, and
  // leaves the others unjudged.
  bool stays_patient = false;
};

struct SearchProgress {
  std::uint64_t cases = 0;
  std::uint64_t operations = 0;
  std::uint64_t failing_cases = 0;
};

// Calls `show` a few times a second. An interruption or an error ends the search, which keeps what it has.
// A worker that dies gives an error too.
Findings search(const Target& target, const SearchPlan& plan, const std::function<void(const SearchProgress&)>& show);

// How many of the plan's cases belong to its shard.
std::uint64_t cases_in_shard(const SearchPlan& plan, const Target& target);

}  // namespace jmemcheck
