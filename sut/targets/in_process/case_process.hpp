// A forked child that executes cases. It inherits its first traces, is sent any later ones through shared memory, and
// writes its observations there too.
#pragma once

#include <functional>
#include <span>

#include "sut/targets/in_process/observation_writer.hpp"
#include "sut/targets/process/bell.hpp"
#include "sut/targets/process/child_process.hpp"
#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck::in_process {

// Runs one trace from a fresh state. Throws TargetError if the implementation refuses the trace's settings.
using TraceRunner = std::function<void(const Trace&, ObservationWriter&)>;

class CaseProcess {
 public:
  static constexpr std::size_t max_cases = 256;

  // Starts on at most `max_cases` traces. Unless it `stays`, the child exits after them.
  CaseProcess(std::span<const Trace> traces, const TraceRunner& run, const Environment& environment, bool stays);
  ~CaseProcess();

  // Starts on further ones, as many at most. Gives false if the child cannot take them: it is gone or has worked for
  // long, its last cases were not all received whole, or the traces are too large to be sent.
  bool start_on(std::span<const Trace> traces);

  // For the traces that it last started on. Returns how many it dealt with: all, or those up to one that ended the
  // child.
  std::size_t receive_cases(std::span<const Trace> traces, const Deadlines& deadlines, const Target::Receiver& receive);

 private:
  struct Inbox;
  struct Log;

  int serve(std::span<const Trace> first_traces, const TraceRunner& run, bool stays) const;

  const SharedMemory<Inbox> inbox_;
  const SharedMemory<Log> log_;
  const Bell sent_;
  const Bell done_;
  ChildProcess child_;
  std::size_t cases_so_far_;
  bool is_idle_ = false;
};

}  // namespace jmemcheck::in_process
