// Holds a child that executes cases to the deadlines, and to ceilings on its memory and its threads.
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
  // Nothing more is wanted of the child, so it counts as completed and is left running.
  bool finished = false;
};

// They bound the child's whole process group, and lie far above what a correct target takes. Unlike resource limits
// they cover memory however it is mapped, bind root too, and count none of the user's other processes.
struct Ceilings {
  // Until the child has started. Whatever it holds then is its own affair, and only growth counts.
  static constexpr std::int64_t start_bytes = 4 * gib;

  // For a process that runs these traces, one at a time.
  static Ceilings of(std::span<const Trace> traces);
  static Ceilings of(const Settings& settings);

  std::int64_t growth_bytes = gib;
  // Beside four for each processor, which some VMs start for themselves.
  std::int64_t threads = 1024;
};

struct Watched {
  // `completed` means exit status 0; whether the work is whole is for the caller to tell.
  Ending ending;
  // Follows a subject: "was killed by SIGSEGV", "exited with status 3", "showed no progress for 20 s".
  std::string cause;
};

// Returns once the child has finished or is gone, by itself or killed at a deadline or a ceiling. Calls `progress` many
// times a second, and not at all for a child that ends sooner. Throws Interrupted.
Watched watch(ChildProcess& child, const Deadlines& deadlines, const std::function<Progress()>& progress,
              const Ceilings& ceilings = {});

}  // namespace jmemcheck
