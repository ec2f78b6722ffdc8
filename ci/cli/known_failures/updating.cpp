#include "ci/cli/known_failures/updating.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {
namespace {

// Empty if nothing speaks against deleting the stale entry.
std::string why_it_stays(const ListedFailure& entry, const Occasion& occasion) {
  if (occasion.is_part) {
    return "its failure may lie in another shard; update the list in a run without --shard";
  }
  const auto other =
      std::ranges::find_if(occasion.other_targets, [&](const std::string& name) { return entry.concerns(name); });
  return other == occasion.other_targets.end()
             ? ""
             : fmt::format("it applies to {} too; delete it, or give it a 'target' that names those that need it",
                           *other);
}

std::size_t remove_stale(FailureList& list, const Matching& matching) {
  std::vector<const ListedFailure*> gone;
  for (const ListedFailure* entry : matching.find_stale()) {
    if (const std::string why = why_it_stays(*entry, matching.occasion); why.empty()) {
      gone.push_back(entry);
    } else {
      matching.target.stale.emplace(entry->requirement, entry->known.reason);
      matching.target.remarks.push_back(
          fmt::format("The stale entry for {} stays in {}: {}.", entry->signature(), list.file().string(), why));
    }
  }
  list.remove(gone);
  return gone.size();
}

// Appends entries until the failure is known, and gives their number.
std::size_t cover(FailureList& list, const Matching& matching, Counterexample example) {
  // A fault that shows in more ways than this gets an entry for its whole symptom.
  constexpr std::size_t most_narrow_entries = 6;
  constexpr std::size_t most_steps = 64;
  std::vector<std::string> unread;
  for (std::size_t added = 0;; ++added) {
    const OperationNames listed = matching.mark(example, unread);
    if (matching.target.is_known(example)) {
      return added;
    }
    const Violation& violation = example.violation;
    ListedFailure entry{
        .requirement = violation.requirement,
        .symptom = violation.symptom,
        .known = {"Not yet explained: " + violation.summary, example.failed_reruns < example.reruns},
        .target_pattern = matching.occasion.other_targets.empty() ? "" : pattern_for(matching.target.name),
        .mode = matching.occasion.mode == "stress" ? "stress" : ""};
    if (added < most_narrow_entries && !entry.known.intermittent) {
      entry.operation = matching.retrials.operation_needed(listed, example, matching.target);
      if (example.trace.operations.size() <= most_steps &&
          matching.retrials.rerun(example.trace, entry.signature()).sighting) {
        entry.trace = example.trace;
      }
    }
    list.append(entry);
  }
}

}  // namespace

void update_known_failures(FailureList& list, TargetResult& target, const Occasion& occasion,
                           const Retrials& retrials) {
  const Matching matching{list, target, occasion, retrials};
  const std::size_t removed = remove_stale(list, matching);
  std::size_t added = 0;
  matching.for_each_new_failure(
      [&](Counterexample example, bool counts) { added += counts ? cover(list, matching, std::move(example)) : 0; });
  matching.mark_failures();
  throw_if_interrupted();
  if (added + removed > 0 || !std::filesystem::exists(list.file())) {
    list.save();
  }
  target.remarks.push_back(
      fmt::format("Known failures in {}: {} added, {} removed.", list.file().string(), added, removed));
}

}  // namespace jmemcheck::cli
