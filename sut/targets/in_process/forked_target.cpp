#include "sut/targets/in_process/forked_target.hpp"

#include <algorithm>
#include <array>

#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck::in_process {
namespace {

struct SharedLog {
  static constexpr std::size_t max_cases = 256;
  static constexpr std::size_t capacity_words = 512 * mib / sizeof(Word);

  WriterProgress progress;
  std::atomic<std::uint64_t> finished_cases;
  bool overflowed;
  std::array<char, 512> refusal;  // zero-terminated
  std::array<std::uint64_t, max_cases> case_ends;
  std::array<Word, capacity_words> words;
};

int run_cases(std::span<const Trace> traces, const ForkedTarget::TraceRunner& run, SharedLog& log) {
  ObservationWriter writer(log.words, log.progress);
  try {
    for (std::size_t i = 0; i < traces.size(); ++i) {
      run(traces[i], writer);
      log.case_ends[i] = log.progress.published;
      log.finished_cases = i + 1;
    }
  } catch (const LogFull&) {
    log.overflowed = true;
  } catch (const TargetError& error) {
    std::string_view(error.what()).copy(log.refusal.data(), log.refusal.size() - 1);
  }
  return 0;
}

}  // namespace

void ForkedTarget::execute(std::span<const Trace> traces, const Receiver& receive) const {
  const std::size_t most_cases = isolation_.process_per_case ? 1 : SharedLog::max_cases;
  for (std::size_t done = 0; done < traces.size();) {
    const std::size_t first = done;
    done += execute_in_one_child(traces.subspan(first, std::min(most_cases, traces.size() - first)),
                                 [&](std::size_t index, const Execution& each) { receive(first + index, each); });
  }
}

std::unique_ptr<Target> ForkedTarget::impatient(std::chrono::milliseconds silence) const {
  auto copy = std::make_unique<ForkedTarget>(*this);
  copy->deadlines_.silence = std::min(deadlines_.silence, silence);
  return copy;
}

std::size_t ForkedTarget::execute_in_one_child(std::span<const Trace> traces, const Receiver& receive) const {
  const SharedMemory<SharedLog> log;
  ChildProcess child([&] { return run_cases(traces, run_, *log); }, {.environment = isolation_.environment});
  const auto progress = [&] {
    return Progress{.cases = log->finished_cases, .steps = log->progress.published + log->progress.heartbeats};
  };
  Ceilings ceilings = Ceilings::of(traces);
  ceilings.growth_bytes += sizeof(SharedLog);
  Watched watched = watch(child, deadlines_, progress, ceilings);

  // A wild write may have hit the log, so no position in it is trusted.
  std::size_t start = 0;
  const auto take_up_to = [&](std::uint64_t position) {
    const std::size_t end = std::clamp<std::size_t>(position, start, SharedLog::capacity_words);
    const std::span<const Word> words(log->words.data() + start, end - start);
    start = end;
    return words;
  };
  const std::size_t finished = std::min<std::size_t>(log->finished_cases, traces.size());
  for (std::size_t i = 0; i < finished; ++i) {
    receive(i, {take_up_to(log->case_ends[i])});
  }
  if (finished == traces.size() || (log->overflowed && finished > 0)) {
    return finished;
  }
  if (log->refusal.front() != '\0') {
    throw TargetError(std::string(log->refusal.data(), strnlen(log->refusal.data(), log->refusal.size())));
  }
  if (log->overflowed) {
    watched = {Ending::too_slow, "made more than 512 MiB of observations"};
  } else if (watched.ending == Ending::completed) {
    watched = {Ending::crashed, child.status()->describe()};
  }
  receive(finished, {take_up_to(log->progress.published), watched.ending, watched.cause, child.output()});
  return finished + 1;
}

}  // namespace jmemcheck::in_process
