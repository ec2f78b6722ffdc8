#include "sut/targets/process/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "sut/targets/process/usage.hpp"

namespace jmemcheck {
namespace {

using std::chrono::milliseconds;

// Memory is touched at a few GiB a second, so this bounds by how much a ceiling is passed.
constexpr milliseconds longest_interval{50};

std::optional<Watched> passed_ceiling(const Usage& usage, const Ceilings& ceilings, std::int64_t most_bytes) {
  static const std::int64_t own_threads = std::int64_t{4} * std::thread::hardware_concurrency();
  if (usage.resident_bytes > most_bytes) {
    return Watched{Ending::too_large, fmt::format("grew by more than {} MiB", ceilings.growth_bytes / mib)};
  }
  if (usage.threads > ceilings.threads + own_threads) {
    return Watched{Ending::too_slow, fmt::format("started more than {} threads", ceilings.threads + own_threads)};
  }
  return std::nullopt;
}

// On a busy machine, a child that wanted to run throughout has had only as much time as it was given a processor.
milliseconds time_had(milliseconds interval, const Usage& before, const Usage& now) {
  const milliseconds worked = std::max(now.processor_time - before.processor_time, milliseconds(0));
  return worked < interval && now.wants_to_run() ? worked : interval;
}

}  // namespace

// ZGC maps its heap three times over, and the default limit of direct memory is that of the heap.
Ceilings Ceilings::of(const Settings& settings) {
  Ceilings ceilings;
  ceilings.growth_bytes += 4 * settings.max_heap_bytes();
  for (const Setting setting :
       {Setting::stack_size, Setting::max_metaspace, Setting::max_permanent, Setting::max_direct_memory}) {
    ceilings.growth_bytes += settings.get(setting).value_or(0);
  }
  return ceilings;
}

Ceilings Ceilings::of(std::span<const Trace> traces) {
  Ceilings ceilings;
  for (const Trace& trace : traces) {
    ceilings.growth_bytes = std::max(ceilings.growth_bytes, of(trace.settings).growth_bytes);
  }
  return ceilings;
}

Watched watch(ChildProcess& child, const Deadlines& deadlines, const std::function<Progress()>& progress,
              const Ceilings& ceilings) {
  const milliseconds shortest = std::min({deadlines.start, deadlines.silence, deadlines.whole_case});
  const milliseconds interval = std::clamp(shortest / 8, milliseconds(1), longest_interval);
  const auto end = [&](Watched watched) {
    child.kill();
    return watched;
  };
  const auto give_up = [&](Ending ending, const char* what, milliseconds limit) {
    return end({ending, fmt::format("{} {:g} s", what, std::chrono::duration<double>(limit).count())});
  };

  // Time is counted in intervals waited, so that a suspended machine or a stopped job is not taken for a hang.
  milliseconds in_case{0};
  milliseconds silent{0};
  Progress seen{.started = false};
  Usage usage;
  std::int64_t most_bytes = Ceilings::start_bytes + ceilings.growth_bytes;
  while (!child.wait_for(interval)) {
    const Progress now = progress();
    if (now.finished) {
      return {Ending::completed, "finished"};
    }
    const Usage before = std::exchange(usage, usage_of_group(child.id()));
    if (now.started && !seen.started) {
      most_bytes = std::min(usage.resident_bytes, Ceilings::start_bytes) + ceilings.growth_bytes;
    }
    if (const std::optional<Watched> passed = passed_ceiling(usage, ceilings, most_bytes)) {
      return end(*passed);
    }
    in_case = now.cases != seen.cases || now.started != seen.started ? milliseconds(0) : in_case + interval;
    silent = now.started && now != seen ? milliseconds(0) : silent + time_had(interval, before, usage);
    if (silent >= (now.started ? deadlines.silence : deadlines.start)) {
      return now.started ? give_up(Ending::hung, "showed no progress for", deadlines.silence)
                         : give_up(Ending::hung, "did not start within", deadlines.start);
    }
    // A child that is silent just now may yet turn out to hang.
    if (now.started && now != seen && in_case >= deadlines.whole_case) {
      return give_up(Ending::too_slow, "was still at work after", deadlines.whole_case);
    }
    seen = now;
  }
  return {child.status()->succeeded() ? Ending::completed : Ending::crashed, child.status()->describe()};
}

}  // namespace jmemcheck
