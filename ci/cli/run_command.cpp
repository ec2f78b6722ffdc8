#include "ci/cli/run_command.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <limits>
#include <random>

#include "ci/cli/stored_traces.hpp"
#include "ci/cli/text.hpp"
#include "model/contract/text/values.hpp"
#include "model/contract/text/with_commas.hpp"
#include "properties/generators/trace_generator.hpp"
#include "stress/scenarios/crossed_pressure.hpp"
#include "stress/scenarios/programme.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {
namespace {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// The time limit of a default plan bounds the run on a target that is far slower than usual.
using DefaultPlan = SearchPlan (*)(const TargetDescription&, const Results&);

SearchPlan random_traces(const TargetDescription& target, const Results& results) {
  return {.make_case = [generator = TraceGenerator(target.traits, results.selection),
                        seed = results.seed](std::uint64_t number) { return generator.generate(seed, number); },
          .cases = static_cast<std::uint64_t>(target.default_cases),
          .time = std::chrono::seconds(40)};
}

// The scenarios come first, and crossed pressure fills up the rest.
SearchPlan stress_scenarios(const TargetDescription& target, const Results& results) {
  const auto programme = std::make_shared<stress::Programme>(target.traits, results.selection, results.seed);
  const std::uint64_t fixed = programme->cases().size();
  const stress::CrossedPressure crossed(target.traits, results.selection);
  return {.make_case =
              [=, seed = results.seed](std::uint64_t number) {
                return number < fixed ? programme->cases()[number].trace : crossed.generate(seed, number - fixed);
              },
          .cases = fixed + target.default_cases / 4,
          .time = std::chrono::seconds(200),
          .measure =
              [=](std::uint64_t number, const Execution& execution) {
                return number < fixed ? programme->cases()[number].read(execution) : std::vector<Boundary>{};
              }};
}

SearchPlan adjusted(SearchPlan plan, const RunOptions& options) {
  plan.jobs = options.jobs.value_or(usable_cores());
  plan.shard = options.shard.value_or(Shard{});
  if (options.seconds || options.cases) {
    plan.cases = options.cases.value_or(std::numeric_limits<std::int64_t>::max());
    plan.time = options.seconds ? std::optional(std::chrono::duration<double>(*options.seconds)) : std::nullopt;
  }
  return plan;
}

SearchPlan for_retrial(SearchPlan plan, std::span<const std::uint64_t> numbers, const OperationNames& omitted) {
  plan.make_case = [=, whole = plan.make_case](std::uint64_t n) { return without(omitted, whole(numbers[n])); };
  plan.cases = numbers.size();
  plan.shard = {};
  plan.time.reset();
  plan.stays_patient = true;
  if (plan.measure) {
    // Each case keeps its own process, but is no longer the scenario that was to be measured.
    plan.measure = [](std::uint64_t, const Execution&) { return std::vector<Boundary>{}; };
  }
  return plan;
}

ExitStatus search_targets(const std::string& mode, const RunOptions& options, DefaultPlan default_plan) {
  if (options.shard && !options.seed) {
    throw std::invalid_argument("--shard needs --seed, so that all shards split the same run");
  }
  std::vector<StoredTrace> corpus = options.corpus ? read_corpus(*options.corpus) : std::vector<StoredTrace>{};
  const std::size_t stored_traces = corpus.size();
  std::erase_if(corpus, [shard = options.shard.value_or(Shard{}), n = 0](const StoredTrace&) mutable {
    return n++ % shard.count != shard.index - 1;
  });
  Checking checking(mode, options.check);
  Results& results = checking.results();
  results.seed = options.seed ? *options.seed : std::random_device()();
  results.shard = options.shard;
  print_out("Seed {}\n", results.seed);
  std::fflush(stdout);

  const auto explore = [&](const Target& target, TargetResult& result, const ProgressLine& line) {
    if (options.corpus && stored_traces == 0) {
      result.remarks.push_back(fmt::format("The corpus {} has no *.trace file.", *options.corpus));
    }
    Findings stored = run_stored_traces(corpus, target, result);
    const SearchPlan plan = adjusted(default_plan(target.description(), results), options);
    result.workload = {options.seconds ? std::nullopt : std::optional(plan.cases), options.seconds, stored_traces};
    const std::uint64_t planned = cases_in_shard(plan, target);
    Findings findings = search(target, plan, [&](const SearchProgress& progress) {
      line.show(fmt::format("{}{} cases, {} operations, {} failing: {}", with_commas(progress.cases),
                            options.seconds ? "" : " of " + with_commas(planned), with_commas(progress.operations),
                            with_commas(progress.failing_cases), result.name));
    });
    if (!options.seconds && plan.time && findings.cases < planned && findings.error.empty() && !interrupted()) {
      result.ran_out_of_time = true;
      result.remarks.push_back(fmt::format("Stopped after {} s; --cases {} runs all the cases, however long they take.",
                                           plan.time->count(), plan.cases));
    }
    stored.add(std::move(findings));
    return stored;
  };
  const auto retry = [&](const Target& target, std::span<const std::uint64_t> numbers, const OperationNames& omitted) {
    Findings findings = retry_stored_traces(corpus, target, omitted);
    const SearchPlan plan = adjusted(default_plan(target.description(), results), options);
    findings.add(search(target, for_retrial(plan, numbers, omitted), [](const SearchProgress&) {}));
    return findings;
  };
  return checking.run(explore, retry);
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

ExitStatus run_command(const RunOptions& options) { return search_targets("run", options, random_traces); }

ExitStatus stress_command(const RunOptions& options) { return search_targets("stress", options, stress_scenarios); }

}  // namespace jmemcheck::cli
