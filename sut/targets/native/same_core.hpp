#pragma once

#include <sched.h>

namespace jmemcheck::native {

// While it lives, the thread that made it stays on its core, and so do the threads that it starts. That is for threads
// that only take turns: waking another core costs more than they run for, and a busy one keeps them waiting.
// Where the system refuses, nothing changes.
class SameCore {
 public:
  SameCore() : is_confined_(sched_getaffinity(0, sizeof all_, &all_) == 0) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    is_confined_ = is_confined_ && sched_setaffinity(0, sizeof one, &one) == 0;
  }
  SameCore(const SameCore&) = delete;
  SameCore& operator=(const SameCore&) = delete;
  ~SameCore() { free_calling_thread(); }

  void free_calling_thread() const {
    if (is_confined_) {
      sched_setaffinity(0, sizeof all_, &all_);
    }
  }

 private:
  cpu_set_t all_{};
  bool is_confined_;
};

}  // namespace jmemcheck::native
