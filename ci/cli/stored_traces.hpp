// Runs traces that come from files: one that is replayed, or a regression corpus.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "ci/cli/omission.hpp"
#include "ci/cli/results/results.hpp"

namespace jmemcheck::cli {

struct StoredTrace {
  std::filesystem::path file;
  Trace trace;
};

// Every *.trace file in the folder and below, in order of path. Throws TraceError.
std::vector<StoredTrace> read_corpus(const std::filesystem::path& folder);

// Runs each in a process of its own. A trace that needs more than the target has is left out, with a remark.
Findings run_stored_traces(std::span<const StoredTrace> traces, const Target& target, TargetResult& result);

// The same without some operations, and without remarks.
Findings retry_stored_traces(std::vector<StoredTrace> traces, const Target& target, const OperationNames& omitted);

}  // namespace jmemcheck::cli
