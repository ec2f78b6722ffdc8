// Every object's monitor: monitorenter, monitorexit, Object.wait and Object.notify.
//
// An uncontended enter or exit is one compare-and-swap on the mark word, and a recursive one is none. A thread that
// has to block does so in a safe region, so entering and waiting may collect: keep the object in a root.
// A thread that detaches releases the monitors that it still holds.
#pragma once

#include <chrono>
#include <optional>

#include "jmem/threads/roots.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {

// kNullPointer or kNone.
Error monitor_enter(Thread& thread, Ref object);

// These give kNullPointer, kIllegalMonitorState if the thread does not hold the monitor, or kNone.
// Monitors may be left in any order. Leaving never collects.
Error monitor_exit(Thread& thread, Ref object);
// Releases every entry, blocks until notified or until the time is up, and enters as many times again.
Error monitor_wait(Thread& thread, Ref object, std::optional<std::chrono::nanoseconds> timeout = std::nullopt);
Error monitor_notify(Thread& thread, Ref object);
Error monitor_notify_all(Thread& thread, Ref object);

// Thread.holdsLock. False for null.
inline bool holds_lock(Thread& thread, Ref object) { return thread.locks().find(object) != nullptr; }

void release_all_monitors(Thread& thread);

// A synchronized block. The object is not null.
class Synchronized {
 public:
  Synchronized(Thread& thread, Ref object);
  Synchronized(const Synchronized&) = delete;
  Synchronized& operator=(const Synchronized&) = delete;
  ~Synchronized();

  Ref object() const { return object_; }

 private:
  Thread& thread_;
  const Local object_;
};

}  // namespace jmem
