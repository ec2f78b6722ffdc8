#include "stress/benchmarks/yardstick/harness.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <string>

#include "jmem/support/units.hpp"

namespace jmemcheck::yardstick {
namespace {

std::int64_t java_checksum(std::string_view workload) {
  static const std::map<std::string_view, std::int64_t> kChecksums = {
      {"churn", 4999897550524800}, {"churn2", 9999795101049600}, {"trees", 67283631},        {"arrays", 8257622499},
      {"cache", 9860091098763},    {"fullgc", 7801094371840},    {"intern", 19556203},       {"direct", 44923082896},
      {"wide", 449992305032896},   {"rows", 1999487032896},      {"queue", 444019985100000}, {"buffers", 4970159187},
      {"list", 3281281705126}};
  return kChecksums.at(workload);
}

double setting(const char* name, double fallback) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::strtod(text, nullptr) : fallback;
}

// The library calls a benchmark again for each repetition, and the warm heap has to outlast that.
Session& warm_session(const std::string& name, const OpenSession& open, double scale) {
  static std::string current_name;
  static std::unique_ptr<Session> current;
  if (name != current_name) {
    current.reset();
    current = open(static_cast<std::size_t>(setting("YARDSTICK_HEAP_MIB", 256) * jmem::kMiB));
    current_name = name;
    for (int round = 0; round < setting("YARDSTICK_WARM_UP", 2); ++round) current->run({scale, nullptr});
  }
  return *current;
}

void measure(benchmark::State& state, const std::string& name, std::int64_t expected, const OpenSession& open) {
  const double scale = setting("YARDSTICK_SCALE", 1);
  if (!(scale >= 0.001 && scale <= 20) || !(setting("YARDSTICK_HEAP_MIB", 256) >= 1)) {
    state.SkipWithError("YARDSTICK_SCALE must be from 0.001 to 20, and YARDSTICK_HEAP_MIB at least 1");
    return;
  }
  Session& session = warm_session(name, open, scale);
  const jmem::CollectionCounts before = session.collection_counts();
  for ([[maybe_unused]] auto iteration : state) {
    const std::int64_t checksum = session.run({scale, &state});
    state.SetLabel(std::to_string(checksum));
    if (scale == 1 && checksum != expected) {
      state.SkipWithError(fmt::format("checksum {}, but Java's is {}", checksum, expected).c_str());
      return;
    }
  }

  const jmem::CollectionCounts after = session.collection_counts();
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto per_round = [](double total) { return benchmark::Counter(total, benchmark::Counter::kAvgIterations); };
  state.counters["young"] = per_round(static_cast<double>(after.young - before.young));
  state.counters["full"] = per_round(static_cast<double>(after.full - before.full));
  state.counters["paused_ms"] = per_round(Milliseconds(after.total_pause - before.total_pause).count());
  state.counters["longest_pause_ms"] = Milliseconds(after.longest_pause).count();
}

}  // namespace

void Round::stop_clock() const {
  if (state != nullptr) state->PauseTiming();
}

void Round::start_clock() const {
  if (state != nullptr) state->ResumeTiming();
}

void add_benchmark(std::string_view family, std::string_view workload, const OpenSession& open) {
  const std::string name = fmt::format("{}/{}", family, workload);
  benchmark::RegisterBenchmark(name.c_str(), measure, name, java_checksum(workload), open)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace jmemcheck::yardstick
