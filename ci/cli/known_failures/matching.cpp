#include "ci/cli/known_failures/matching.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jmemcheck::cli {
namespace {

bool should_have_shown(const ListedFailure& entry, const TargetResult& target, const Occasion& occasion) {
  const auto result = std::ranges::find(target.requirements, entry.requirement, &RequirementResult::requirement);
  const bool was_due =
      occasion.is_finished && !entry.known.intermittent && (entry.mode.empty() || entry.mode == occasion.mode);
  return was_due && entry.concerns(target.name) && result != target.requirements.end() &&
         result->verdict == Verdict::pass;
}

}  // namespace

OperationNames Matching::mark(Counterexample& example, std::vector<std::string>& remarks) const {
  const std::string signature = example.violation.signature();
  const OperationNames used = operations_in(example.trace);
  OperationNames listed;
  const ListedFailure* covering = nullptr;
  for (const ListedFailure& entry : list.entries()) {
    if (entry.signature() != signature || !entry.concerns(target.name)) {
      continue;
    }
    if (entry.trace) {
      if (const Rerun rerun = retrials.rerun(*entry.trace, signature); !rerun.sighting) {
        remarks.push_back(fmt::format("{} lists {}, but its trace {}, so it covers nothing.", list.place_of(entry),
                                      signature,
                                      rerun.doubt.empty() ? "does not fail" : "was not judged (" + rerun.doubt + ")"));
        continue;
      }
    }
    listed.insert(entry.operation);
    if (covering == nullptr && (entry.operation.empty() || used.contains(entry.operation))) {
      covering = &entry;
    }
  }
  if (listed.empty()) {
    return listed;
  }
  Retried retried =
      covering == nullptr || listed.contains("") ? Retried{} : retrials.retry_without(listed, example, target);
  while (retried.failure && retried.failure->violation.signature() != signature) {
    target.report(std::move(*retried.failure));
    retried = retrials.retry_without(listed, example, target);
  }
  if (retried.failure) {
    example = std::move(*retried.failure);
  }
  if (retried.failure || covering == nullptr) {
    remarks.push_back(signature + " is listed, but also occurs without the operation that the list names.");
  } else if (retried.unjudged > 0) {
    remarks.push_back(fmt::format(
        "{} is listed, but without the operation that the list names, the target did not finish {} of its cases.",
        signature, retried.unjudged));
  } else {
    target.known.emplace(signature, covering->known);
  }
  return listed;
}

std::vector<const ListedFailure*> Matching::find_stale() const {
  std::vector<const ListedFailure*> stale;
  for (const ListedFailure& entry : list.entries()) {
    if (!should_have_shown(entry, target, occasion)) {
      continue;
    }
    Rerun rerun = entry.trace ? retrials.rerun(*entry.trace, entry.signature()) : Rerun{};
    if (rerun.sighting) {
      Counterexample example = unreduced(std::move(*rerun.sighting));
      example.occurrences = 1;
      target.report(std::move(example));
      target.known.emplace(entry.signature(), entry.known);
      target.remarks.push_back(
          fmt::format("No case showed {}, but the trace at {} still does.", entry.signature(), list.place_of(entry)));
    } else if (!rerun.doubt.empty()) {
      target.remarks.push_back(fmt::format("No case showed {}, and the trace at {} was not judged ({}).",
                                           entry.signature(), list.place_of(entry), rerun.doubt));
    } else {
      stale.push_back(&entry);
    }
  }
  // A later entry may have shown that the requirement does not pass after all.
  std::erase_if(stale, [&](const ListedFailure* entry) { return !should_have_shown(*entry, target, occasion); });
  return stale;
}

void Matching::for_each_new_failure(const std::function<void(Counterexample, bool counts)>& visit) const {
  std::set<std::string> visited;
  const auto visit_next = [&] {
    for (const RequirementResult& result : target.requirements) {
      for (const Counterexample& example : result.counterexamples) {
        if (!target.is_known(example) && visited.insert(example.violation.signature()).second) {
          visit(example, target.counts(result));
          return true;
        }
      }
    }
    return false;
  };
  while (visit_next()) {
  }
}

void Matching::mark_failures() const {
  for_each_new_failure([&](Counterexample example, bool /*counts*/) {
    mark(example, target.remarks);
    target.report(std::move(example));
  });
}

void Matching::mark_all() const {
  mark_failures();
  for (const ListedFailure* entry : find_stale()) {
    target.stale.emplace(entry->requirement, entry->known.reason);
  }
}

}  // namespace jmemcheck::cli
