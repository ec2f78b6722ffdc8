// --update-known-failures.
#pragma once

#include "ci/cli/known_failures/matching.hpp"

namespace jmemcheck::cli {

// Deletes the stale entries, appends some for the failures that count and are not listed, and saves the list. Marks the
// target as Matching::mark_all does, and adds a remark on what changed. If it throws, as on an interruption, the file
// is as it was.
void update_known_failures(FailureList& list, TargetResult& target, const Occasion& occasion, const Retrials& retrials);

}  // namespace jmemcheck::cli
