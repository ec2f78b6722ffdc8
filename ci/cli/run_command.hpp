// jmemcheck run and jmemcheck stress: check targets with generated traces.
#pragma once

#include "ci/cli/checking.hpp"

namespace jmemcheck::cli {

struct RunOptions {
  // JSON readers hold numbers up to this exactly.
  static constexpr std::uint64_t max_seed = (std::uint64_t{1} << 53) - 1;

  CheckOptions check{.out = "jmemcheck-out"};
  // Random if absent.
  std::optional<std::uint64_t> seed;
  // With neither, each target's default number of cases.
  std::optional<std::uint64_t> cases;
  std::optional<double> seconds;
  // One for each core if absent.
  std::optional<int> jobs;
  std::optional<Shard> shard;
  // A folder of traces that run first.
  std::optional<std::string> corpus;
};

// "2/5". Throws std::invalid_argument.
Shard parse_shard(std::string_view text);

ExitStatus run_command(const RunOptions& options);
ExitStatus stress_command(const RunOptions& options);

}  // namespace jmemcheck::cli
