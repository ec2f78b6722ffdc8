#include "ci/cli/run_command.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <limits>
#include <random>

#include "ci/cli/stored_traces.hpp"
#include "ci/cli/text.hpp"
#include "model/contract/text/values.hpp"
#include "properties/generators/trace_generator.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {
namespace {

// Bounds a default run on a target that is far slower than usual.
constexpr std::chrono::seconds default_time_limit{40};

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

SearchPlan plan_for(const RunOptions& options, const Target& target) {
  SearchPlan plan{.jobs = options.jobs.value_or(usable_cores()), .shard = options.shard.value_or(Shard{})};
  if (options.seconds) {
    plan.cases = std::numeric_limits<std::int64_t>::max();
    plan.time = std::chrono::duration<double>(*options.seconds);
  } else if (options.cases) {
    plan.cases = *options.cases;
  } else {
    plan.cases = target.description().default_cases;
    plan.time = default_time_limit;
  }
  return plan;
}

}  // namespace

Shard parse_shard(std::string_view text) {
  constexpr std::int64_t most_shards = 65536;
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(0);
  const std::int64_t count = slash == std::string_view::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > most_shards) {
    throw std::invalid_argument(
        fmt::format("--shard takes I/N, with I from 1 to N and N at most {}, not '{}'", most_shards, text));
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

ExitStatus run_command(const RunOptions& options) {
  if (options.shard && !options.seed) {
    throw std::invalid_argument("--shard needs --seed, so that all shards split the same run");
  }
  std::vector<StoredTrace> corpus = options.corpus ? read_corpus(*options.corpus) : std::vector<StoredTrace>{};
  std::erase_if(corpus, [shard = options.shard.value_or(Shard{}), n = 0](const StoredTrace&) mutable {
    return n++ % shard.count != shard.index - 1;
  });
  Checking checking("run", options.check);
  Results& results = checking.results();
  results.seed = options.seed ? *options.seed : std::random_device()();
  results.shard = options.shard;
  fmt::print("Seed {}\n", results.seed);
  std::fflush(stdout);

  const auto explore = [&](const Target& target, TargetResult& result, const ProgressLine& line) {
    Findings stored = run_stored_traces(corpus, target, result);
    const TraceGenerator generator(target.description().traits, results.selection);
    SearchPlan plan = plan_for(options, target);
    plan.make_case = [&](std::uint64_t case_number) { return generator.generate(results.seed, case_number); };
    const std::uint64_t planned = cases_in_shard(plan, target);
    Findings findings = search(target, plan, [&](const SearchProgress& progress) {
      line.show(fmt::format("{}{} cases, {} operations, {} failing: {}", with_commas(progress.cases),
                            options.seconds ? "" : " of " + with_commas(planned), with_commas(progress.operations),
                            with_commas(progress.failing_cases), result.name));
    });
    if (!options.seconds && findings.cases < planned && findings.error.empty() && !interrupted()) {
      result.remarks.push_back(fmt::format("Stopped after {} s; --cases {} runs all the cases, however long they take.",
                                           default_time_limit.count(), plan.cases));
    }
    stored.add(std::move(findings));
    return stored;
  };
  return checking.run(explore);
}

}  // namespace jmemcheck::cli
