#include "sut/targets/in_process/case_process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

#include "sut/targets/in_process/packed_traces.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck::in_process {
namespace {

// Runs `body` in a forked copy of this process, which stays in its group and so under its watch. Unless the copy exits
// with status 0, this process then ends in the same way. An exception leaves the copy's call as it would this one's.
template <class Body>
void run_in_copy(Body body) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t copy = checked(fork(), "cannot start a process");
  if (copy == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    body();
    std::fflush(nullptr);
    _exit(0);
  }
  int status = 0;
  checked(TEMP_FAILURE_RETRY(waitpid(copy, &status, 0)), "cannot wait for a process");
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  if (status != 0) {
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : ChildProcess::uncaught_exception_status);
  }
}

// What a copy started and left behind, ended or not, has become a child of this process.
bool has_children() { return waitpid(-1, nullptr, WNOHANG) >= 0; }

}  // namespace

struct CaseProcess::Inbox {
  std::size_t cases;
  std::array<std::byte, 32 * mib> traces;
};

struct CaseProcess::Log {
  static constexpr std::size_t capacity_words = 512 * mib / sizeof(Word);

  WriterProgress progress;
  std::atomic<std::uint64_t> finished_cases;
  bool overflowed;
  bool has_retired;               // the child has ended between two cases, to take stray processes with it
  std::array<char, 512> refusal;  // zero-terminated
  std::array<std::uint64_t, max_cases> case_ends;
  std::array<Word, capacity_words> words;
};

CaseProcess::CaseProcess(std::span<const Trace> traces, const TraceRunner& run, const Isolation& isolation)
    : child_([&] { return serve(traces, run, isolation.process_per_case); },
             {.environment = isolation.environment, .bell = done_.descriptor()}),
      cases_so_far_(traces.size()) {}

CaseProcess::~CaseProcess() = default;

bool CaseProcess::run_case(const Trace& trace, std::size_t index, const TraceRunner& run) const {
  Log& log = *log_;
  try {
    ObservationWriter writer(log.words, log.progress);
    run(trace, writer);
    log.case_ends[index] = log.progress.published;
    log.finished_cases = index + 1;
    return true;
  } catch (const LogFull&) {
    log.overflowed = true;
  } catch (const TargetError& error) {
    std::string_view(error.what()).copy(log.refusal.data(), log.refusal.size() - 1);
  }
  return false;
}

int CaseProcess::serve(std::span<const Trace> first_traces, const TraceRunner& run, bool process_per_case) const {
  const auto goes_on_after = [&](const Trace& trace, std::size_t index) {
    if (!process_per_case) {
      return run_case(trace, index, run);
    }
    run_in_copy([&] { run_case(trace, index, run); });
    const bool is_whole = log_->finished_cases == index + 1;
    log_->has_retired = is_whole && has_children();
    return is_whole && !log_->has_retired;
  };
  inbox_.forbid_writing();
  for (std::size_t i = 0; i < first_traces.size(); ++i) {
    if (!goes_on_after(first_traces[i], i)) {
      return 0;
    }
  }
  for (Trace trace;;) {
    done_.ring();
    sent_.await();
    std::span<const std::byte> rest = inbox_->traces;
    for (std::size_t i = 0; i < inbox_->cases; ++i) {
      unpack(rest, trace);
      if (!goes_on_after(trace, i)) {
        return 0;
      }
    }
  }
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
  if (finished == traces.size() || ((log.overflowed || log.has_retired) && finished > 0)) {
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
