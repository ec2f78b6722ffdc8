// Lets threads sleep until the collector, or another thread, may have work for them.
//
// A waiter reads count(), looks for work, and then waits past that count, so no call in between is lost. The lock is
// never held across a safepoint, so the collector may call in a pause.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace jmem {

class Thread;

class WakeUp {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  std::uint64_t count();
  void call();

  // Waits in a safe region. Returns false if the deadline came first.
  bool wait_past(Thread& thread, std::uint64_t count, Deadline deadline = Deadline::max());

 private:
  std::mutex mutex_;
  std::condition_variable called_;
  std::uint64_t count_ = 0;
};

}  // namespace jmem
