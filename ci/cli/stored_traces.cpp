#include "ci/cli/stored_traces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/values.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {

std::vector<StoredTrace> read_corpus(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<StoredTrace> corpus;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    if (!entry.is_directory() && lower_case(entry.path().extension().string()) == ".trace") {
      corpus.push_back({entry.path(), read_trace(entry.path())});
    }
  }
  if (error) {
    throw TraceError(fmt::format("{}: cannot read the corpus: {}", folder.string(), error.message()));
  }
  std::ranges::sort(corpus, {}, &StoredTrace::file);
  return corpus;
}

Findings run_stored_traces(std::span<const StoredTrace> traces, const Target& target, TargetResult& result) {
  const TargetTraits& traits = target.description().traits;
  Findings findings;
  for (auto [file, trace] : traces) {
    if (const CapabilitySet missing = trace.needs().without(traits.capabilities); !missing.empty()) {
      result.remarks.push_back(
          fmt::format("{} was left out: the target lacks the capability {}.", file.string(), missing.names().front()));
      continue;
    }
    // The model must know the heap limit that is really in force.
    if (const std::int64_t asked = trace.settings.max_heap_bytes(), heap = traits.heap_near(asked); heap != asked) {
      trace.settings.set(Setting::max_heap, heap);
      trace.settings.reset(Setting::initial_heap);
      result.remarks.push_back(fmt::format("{} ran with max_heap {}, the {} in which this target works.", file.string(),
                                           format_size(heap), heap > asked ? "least" : "greatest"));
    }
    const Trace& fitted = trace;
    try {
      target.execute({&fitted, 1}, [&](std::size_t /*index*/, const Execution& execution) {
        findings.record(0, fitted, traits, execution);
      });
    } catch (const TargetError& error) {
      findings.error = fmt::format("{}: {}", file.string(), error.what());
      break;
    } catch (const Interrupted&) {
      break;
    }
  }
  return findings;
}

Findings retry_stored_traces(std::vector<StoredTrace> traces, const Target& target, const OperationNames& omitted) {
  for (StoredTrace& stored : traces) {
    stored.trace = without(omitted, stored.trace);
  }
  TargetResult unread;
  return run_stored_traces(traces, target, unread);
}

}  // namespace jmemcheck::cli
