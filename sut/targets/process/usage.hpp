// What processes take of the machine.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace jmemcheck {

struct Usage {
  // Whether one of the threads runs or waits for a processor.
  bool wants_to_run() const;

  std::vector<pid_t> processes;
  std::int64_t resident_bytes = 0;
  std::int64_t threads = 0;
  std::chrono::milliseconds processor_time{0};
};

Usage usage_of_group(pid_t group);

// Of this process, and of its children that have ended.
std::chrono::microseconds own_processor_time();
std::chrono::microseconds processor_time_of_ended_children();

}  // namespace jmemcheck
