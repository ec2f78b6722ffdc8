#include "ci/cli/replay_command.hpp"

#include "ci/cli/stored_traces.hpp"
#include "model/contract/text/trace_text.hpp"

namespace jmemcheck::cli {

ExitStatus replay_command(const ReplayOptions& options) {
  const StoredTrace stored{options.trace_file, read_trace(options.trace_file)};
  const auto explore = [&](const Target& target, TargetResult& result, const ProgressLine&) {
    Findings findings = run_stored_traces({&stored, 1}, target, result);
    if (!findings.abandoned.empty()) {
      findings.error = "the trace was not judged to its end, because " + findings.abandoned.begin()->first;
      findings.abandoned.clear();
    }
    return findings;
  };
  const auto retry = [&](const Target& target, std::span<const std::uint64_t>, const OperationNames& omitted) {
    return retry_stored_traces({stored}, target, omitted);
  };
  return Checking("replay", options.check).run(explore, retry);
}

}  // namespace jmemcheck::cli
