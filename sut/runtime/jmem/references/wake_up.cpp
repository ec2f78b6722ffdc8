#include "jmem/references/wake_up.hpp"

#include "jmem/threads/thread.hpp"

namespace jmem {

std::uint64_t WakeUp::count() {
  const std::lock_guard lock(mutex_);
  return count_;
}

void WakeUp::call() {
  const std::lock_guard lock(mutex_);
  ++count_;
  called_.notify_all();
}

bool WakeUp::wait_past(Thread& thread, std::uint64_t count, Deadline deadline) {
  const SafeRegion region(thread);
  std::unique_lock lock(mutex_);
  return called_.wait_until(lock, deadline, [&] { return count_ != count; });
}

}  // namespace jmem
