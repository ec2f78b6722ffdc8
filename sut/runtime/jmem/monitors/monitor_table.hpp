// The inflated monitors: the queues of threads that are blocked on an object.
//
//   wait() --> waiters --notify()--> entrants --exit--> woken, competes for the lock bit again
//                          contended enter --^
//
// Invariant: an object has the inflated bit exactly if it is listed here, and is listed only while one of its queues
// holds a thread. So a monitor is reclaimed as soon as it is idle, and a dead object never has one.
// Threading: running threads change the table under the mutex. A blocked thread reads only its own Parked.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "jmem/gc/participant.hpp"
#include "jmem/object/object_memory.hpp"

namespace jmem {

class Local;
class Thread;

class MonitorTable final : private CollectionParticipant {
 public:
  // A thread's place in a queue. It lives on that thread's C++ stack.
  struct Parked {
    std::condition_variable changed;
    bool woken = false;
  };

  // Blocks until an exit wakes the thread. Returns at once if the object is not locked.
  void await_exit(Thread& thread, const Local& object);
  // After an exit that found the inflated bit.
  void wake_entrant(Thread& thread, Ref object);

  // The owner joins the waiters before it releases the lock, so that it misses no notification, and blocks after.
  void add_waiter(Thread& thread, Ref object, Parked& parked);
  void await_notification(Thread& thread, const Local& object, Parked& parked,
                          std::optional<std::chrono::nanoseconds> timeout);
  void notify(Ref object, bool all);

  std::size_t size();

 private:
  struct Monitor {
    std::list<Parked*> entrants;
    std::list<Parked*> waiters;
  };
  using Monitors = std::unordered_map<Ref, Monitor>;

  std::unique_lock<std::mutex> lock_to_inflate(Thread& thread);
  void deflate_if_idle_locked(Thread& thread, Monitors::iterator monitor);
  // Whether the thread was woken.
  bool park(Thread& thread, Parked& parked, std::optional<std::chrono::nanoseconds> timeout);

  void visit_roots(SlotVisitor& visitor) override;
  void verify() const override;

  std::once_flag joined_collections_;
  std::optional<ObjectMemory> memory_;
  std::mutex mutex_;
  Monitors monitors_;
};

}  // namespace jmem
