// The attached threads, and the protocol by which one of them stops the others.
//
// A thread is either running or safe. To stop the world, a thread raises the others' flags and waits until it is the
// only one running; it then holds the mutex for the whole pause. Every change between running and safe takes the mutex,
// which orders the mutators' and the collector's accesses to the heap.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace jmem {

class Thread;

class Safepoint {
 public:
  using Lock = std::unique_lock<std::mutex>;

  // While it lives and is_mine(), every other thread is safe.
  class Pause {
   public:
    // If another thread asked first, this waits for that pause to end and is not mine.
    Pause(Safepoint& safepoint, Thread& requester);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

    bool is_mine() const { return is_mine_; }
    // The other threads that were running.
    std::size_t stopped_threads() const { return stopped_threads_; }

   private:
    Safepoint& safepoint_;
    Lock lock_;
    bool is_mine_ = false;
    std::size_t stopped_threads_ = 0;
  };

  // No collection runs while the lock is held. It does not stop any thread.
  Lock exclude_collections() { return Lock(mutex_); }

  // The thread is running afterwards. Returns how many were attached before it, detached ones included.
  std::size_t attach(Thread& thread);
  void detach(Thread& thread, const Lock& held);

  void enter_safe_region();
  void leave_safe_region();
  // Is safe for as long as a pause is requested or under way.
  void yield();

  // Needs the lock or a pause.
  std::span<Thread* const> threads() const { return threads_; }

 private:
  void become_safe_locked();
  void become_running_locked(Lock& lock);

  std::mutex mutex_;
  std::condition_variable others_changed_;  // for the thread that wants a pause
  std::condition_variable pause_ended_;
  std::vector<Thread*> threads_;
  std::size_t ever_attached_ = 0;
  std::size_t running_ = 0;
  std::size_t held_up_ = 0;  // safe threads that want to run
  bool stopping_ = false;
};

}  // namespace jmem
