// Holds a child that executes cases to the deadlines.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "sut/targets/process/child_process.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck {

// How far a child has come. Of the counters, only changes matter.
struct Progress {
  bool operator==(const Progress&) const = default;

  // Until it is set, Deadlines::start alone applies.
  bool started = true;
  // A change restarts Deadlines::whole_case and Deadlines::silence.
  std::uint64_t cases = 0;
  // A change restarts Deadlines::silence.
  std::uint64_t steps = 0;
  // Nothing more is wanted of the child, so it is killed and counts as completed.
  bool finished = false;
};

struct Watched {
  // `completed` means exit status 0; whether the work is whole is for the caller to tell.
  Ending ending;
  // Follows a subject: "was killed by SIGSEGV", "exited with status 3", "showed no progress for 20 s".
  std::string cause;
};

// Returns once the child is gone, by itself or killed at a deadline. Calls `progress` a few times a second, and not
// at all for a child that ends sooner. Throws Interrupted.
Watched watch(ChildProcess& child, const Deadlines& deadlines, const std::function<Progress()>& progress);

}  // namespace jmemcheck
