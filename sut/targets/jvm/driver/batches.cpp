#include "sut/targets/jvm/driver/batches.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/metadata.hpp"
#include "sut/targets/jvm/driver/starts.hpp"
#include "sut/targets/jvm/wire/request.hpp"

namespace jmemcheck::jvm {
namespace {

// Writing this many records one by one takes less time than a second process. A case on its own is often being
// shrunk or replayed, and so likely to die.
constexpr ExactRange exact_when_alone{0, 4096};
constexpr ExactRange exact_throughout{0, std::numeric_limits<std::int64_t>::max()};

// Bounds what earlier cases can leave behind, such as classes in a VM that unloads none.
constexpr std::size_t most_cases_per_process = 256;

// A VM dumps its heap only at its first exhaustion, so such a case must be the first of its process.
bool wants_dump(const Trace& trace) { return trace.needs().has(Capability::heap_dumps); }

// A method area that was full stays fragmented. A later case that suffered from it could not be replayed.
bool wears_process_out(const Trace& trace) {
  return std::ranges::any_of(trace.operations, &Operation::is<op::FillMetadata>);
}

// Runs traces of equal settings in one process. The reply's counts leave the rehearsal out.
ProbeRun run_together(const Vm& vm, std::span<const Trace> traces, ExactRange exact,
                      const ReplyDecoder::CaseReceiver& receive) {
  Request request;
  request.add_case(vm.rehearsal, {}, std::array{Attachment{"rehearsal", "", false}});
  for (const Trace& trace : traces) {
    std::vector<Attachment> further = attempt_starts(vm.launcher, trace);
    if (!vm.is_hotspot) {
      further.push_back({"spent by exhaustion", "", false});
    }
    if (vm.collects) {
      request.add_case(trace, exact, further);
    } else {
      request.add_case(with_collections_on_request(trace), exact, further);
    }
  }
  const Launcher launcher = launcher_for(vm, traces.front());
  ProbeRun run = launcher.run(traces.front().settings, std::move(request).finish(), 1 + traces.size(),
                              [&](std::size_t index, std::span<const Word> observations) {
                                if (index > 0) {
                                  receive(index - 1, observations);
                                }
                              });
  if (run.reply.finished_cases > 0) {
    --run.reply.finished_cases;
  } else {
    run.reply.observations.clear();
    run.reply.records = 0;
    run.process.cause += " before the case began";
  }
  return run;
}

Execution unfinished(const ProbeRun& run) {
  // An exit in mid-case is a crash whatever its status.
  const Ending ending = run.process.ending == Ending::completed ? Ending::crashed : run.process.ending;
  return {run.reply.observations, ending, run.process.cause, run.output};
}

// Repeats a case that died with records still in the probe's buffer, to find the very operation. If it does not die
// again, the first death stands: a crash is a fault however rare.
ProbeRun locate_death(const Vm& vm, const Trace& trace, ProbeRun first) {
  const ExactRange exact{first.reply.records, exact_throughout.to};
  ProbeRun again = run_together(vm, {&trace, 1}, exact, [](std::size_t, std::span<const Word>) {});
  if (again.reply.finished_cases == 0 && again.process.ending != Ending::too_slow &&
      exact.contains(again.reply.records)) {
    return again;
  }
  first.process.cause += " in this operation or a later one, and did not do so there when the case was repeated";
  return first;
}

}  // namespace

Trace with_collections_on_request(Trace trace) {
  std::ranges::replace(trace.operations, Operation::of(op::CollectYoung{}), Operation::of(op::CollectFull{}));
  return trace;
}

Launcher launcher_for(const Vm& vm, const Trace& trace) {
  Launcher launcher = vm.launcher;
  if (wants_dump(trace)) {
    launcher.add_flag("-XX:+HeapDumpOnOutOfMemoryError");
    launcher.add_flag("-XX:HeapDumpPath=heap.hprof");
  }
  return launcher;
}

void execute_cases(const Vm& vm, std::span<const Trace> traces, const Target::Receiver& receive) {
  for (std::size_t next = 0; next < traces.size();) {
    std::size_t count = 1;
    while (next + count < traces.size() && vm.collects && count < most_cases_per_process &&
           traces[next + count].settings == traces[next].settings && !wants_dump(traces[next + count]) &&
           !wears_process_out(traces[next + count - 1])) {
      ++count;
    }
    const ExactRange exact = !vm.is_hotspot ? exact_throughout : count == 1 ? exact_when_alone : ExactRange{};
    ProbeRun run = run_together(vm, traces.subspan(next, count), exact,
                                [&](std::size_t index, auto observations) { receive(next + index, {observations}); });
    const std::size_t finished = run.reply.finished_cases;
    next += finished;
    // A probe that gave up after other cases may have lacked the fresh state that a new process gives it.
    if (finished == count || (run.reply.gave_up && finished > 0)) {
      continue;
    }
    // Every beat empties the buffer, so the records of a slow case are recent enough.
    if (run.process.ending != Ending::too_slow && !exact.contains(run.reply.records)) {
      run = locate_death(vm, traces[next], std::move(run));
    }
    receive(next++, unfinished(run));
  }
}

}  // namespace jmemcheck::jvm
