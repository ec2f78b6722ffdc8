#include "ci/cli/replay_command.hpp"

#include <fmt/core.h>

#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck::cli {
namespace {

Findings replay(const Trace& trace, const Target& target, TargetResult& result) {
  const TargetTraits& traits = target.description().traits;
  Findings findings;
  if (const CapabilitySet missing = trace.needs().without(traits.capabilities); !missing.empty()) {
    findings.error = fmt::format("the trace needs the capability {}, which the target lacks", missing.names().front());
    return findings;
  }
  // The model must know the heap limit that is really in force.
  Trace fitted = trace;
  if (trace.settings.max_heap_bytes() < traits.least_heap_bytes) {
    fitted.settings.set(Setting::max_heap, traits.least_heap_bytes);
    fitted.settings.reset(Setting::initial_heap);
    result.remarks.push_back(fmt::format("max_heap was raised to {}, the least in which this target works.",
                                         format_size(traits.least_heap_bytes)));
  }
  try {
    target.execute({&fitted, 1}, [&](std::size_t /*index*/, const Execution& execution) {
      if (const auto reason = findings.record(0, fitted, traits, execution).abandoned_because) {
        findings.error = "the trace was not judged to its end, because " + *reason;
        findings.abandoned.clear();
      }
    });
  } catch (const TargetError& error) {
    findings.error = error.what();
  }
  return findings;
}

}  // namespace

ExitStatus replay_command(const ReplayOptions& options) {
  const Trace trace = read_trace(options.trace_file);
  Checking checking("replay", options.check);
  return checking.run(
      [&](const Target& target, TargetResult& result, const ProgressLine&) { return replay(trace, target, result); },
      false);
}

}  // namespace jmemcheck::cli
