#include "sut/targets/in_process/case_process.hpp"

#include <algorithm>
#include <array>

#include "sut/targets/in_process/packed_traces.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck::in_process {

struct CaseProcess::Inbox {
  std::size_t cases;
  std::array<std::byte, 32 * mib> traces;
};

struct CaseProcess::Log {
  static constexpr std::size_t capacity_words = 512 * mib / sizeof(Word);

  WriterProgress progress;
  std::atomic<std::uint64_t> finished_cases;
  bool overflowed;
  std::array<char, 512> refusal;  // zero-terminated
  std::array<std::uint64_t, max_cases> case_ends;
  std::array<Word, capacity_words> words;
};

CaseProcess::CaseProcess(std::span<const Trace> traces, const TraceRunner& run, const Environment& environment,
                         bool stays)
    : child_([&] { return serve(traces, run, stays); }, {.environment = environment, .bell = done_.descriptor()}),
      cases_so_far_(traces.size()) {}

CaseProcess::~CaseProcess() = default;

int CaseProcess::serve(std::span<const Trace> first_traces, const TraceRunner& run, bool stays) const {
  const auto run_case = [&, &log = *log_](const Trace& trace, std::size_t index) {
    ObservationWriter writer(log.words, log.progress);
    run(trace, writer);
    log.case_ends[index] = log.progress.published;
    log.finished_cases = index + 1;
  };
  inbox_.forbid_writing();
  try {
    for (std::size_t i = 0; i < first_traces.size(); ++i) {
      run_case(first_traces[i], i);
    }
    if (!stays) {
      return 0;
    }
    for (Trace trace;;) {
      done_.ring();
      sent_.await();
      std::span<const std::byte> rest = inbox_->traces;
      for (std::size_t i = 0; i < inbox_->cases; ++i) {
        unpack(rest, trace);
        run_case(trace, i);
      }
    }
  } catch (const LogFull&) {
    log_->overflowed = true;
  } catch (const TargetError& error) {
    std::string_view(error.what()).copy(log_->refusal.data(), log_->refusal.size() - 1);
  }
  return 0;
}

bool CaseProcess::start_on(std::span<const Trace> traces) {
  // The ceilings count growth from one batch on, so this is what bounds a slow leak.
  constexpr std::size_t most_cases_in_all = 4096;
  if (!std::exchange(is_idle_, false) || cases_so_far_ >= most_cases_in_all || !pack(traces, inbox_->traces)) {
    return false;
  }
  cases_so_far_ += traces.size();
  inbox_->cases = traces.size();
  log_->progress.published = 0;
  log_->finished_cases = 0;
  child_.forget_output();
  sent_.ring();
  return true;
}

std::size_t CaseProcess::receive_cases(std::span<const Trace> traces, const Deadlines& deadlines,
                                       const Target::Receiver& receive) {
  const Log& log = *log_;
  const auto progress = [&] {
    return Progress{.cases = log.finished_cases,
                    .steps = log.progress.published + log.progress.heartbeats,
                    .finished = done_.hear()};
  };
  Ceilings ceilings = Ceilings::of(traces);
  ceilings.growth_bytes += sizeof(Log);
  Watched watched = watch(child_, deadlines, progress, ceilings);

  // A wild write may have hit the log, so no position in it is trusted.
  std::size_t start = 0;
  const auto take_up_to = [&](std::uint64_t position) {
    const std::size_t end = std::clamp<std::size_t>(position, start, Log::capacity_words);
    const std::span<const Word> words(log.words.data() + start, end - start);
    start = end;
    return words;
  };
  const std::size_t finished = std::min<std::size_t>(log.finished_cases, traces.size());
  for (std::size_t i = 0; i < finished; ++i) {
    receive(i, {take_up_to(log.case_ends[i])});
  }
  is_idle_ = finished == traces.size() && !child_.status();
  if (finished == traces.size() || (log.overflowed && finished > 0)) {
    return finished;
  }
  if (log.refusal.front() != '\0') {
    throw TargetError(std::string(log.refusal.data(), strnlen(log.refusal.data(), log.refusal.size())));
  }
  child_.kill();
  if (log.overflowed) {
    watched = {Ending::too_slow, "made more than 512 MiB of observations"};
  } else if (watched.ending == Ending::completed) {
    watched = {Ending::crashed, child_.status()->describe()};
  }
  receive(finished, {take_up_to(log.progress.published), watched.ending, watched.cause, child_.output()});
  return finished + 1;
}

}  // namespace jmemcheck::in_process
