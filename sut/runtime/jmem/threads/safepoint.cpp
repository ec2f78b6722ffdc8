#include "jmem/threads/safepoint.hpp"

#include "jmem/threads/thread.hpp"

namespace jmem {

Safepoint::Pause::Pause(Safepoint& safepoint, Thread& requester) : safepoint_(safepoint), lock_(safepoint.mutex_) {
  // Threads that the previous pause held up go first, or one that collects in a loop would starve them.
  safepoint.others_changed_.wait(lock_, [&] { return safepoint.held_up_ == 0 || safepoint.stopping_; });
  if (safepoint.stopping_) {
    safepoint.become_safe_locked();
    safepoint.become_running_locked(lock_);
    return;
  }
  is_mine_ = true;
  safepoint.stopping_ = true;
  stopped_threads_ = safepoint.running_ - 1;
  for (Thread* thread : safepoint.threads_) thread->stop_requested_.store(thread != &requester);
  safepoint.others_changed_.notify_all();
  safepoint.others_changed_.wait(lock_, [&] { return safepoint.running_ == 1; });
}

Safepoint::Pause::~Pause() {
  if (!is_mine_) return;
  for (Thread* thread : safepoint_.threads_) thread->stop_requested_.store(false, std::memory_order_relaxed);
  safepoint_.stopping_ = false;
  safepoint_.pause_ended_.notify_all();
}

std::size_t Safepoint::attach(Thread& thread) {
  Lock lock(mutex_);
  become_running_locked(lock);
  threads_.push_back(&thread);
  return ever_attached_++;
}

void Safepoint::detach(Thread& thread, const Lock& /*held*/) {
  std::erase(threads_, &thread);
  become_safe_locked();
}

void Safepoint::enter_safe_region() {
  const Lock lock(mutex_);
  become_safe_locked();
}

void Safepoint::leave_safe_region() {
  Lock lock(mutex_);
  become_running_locked(lock);
}

void Safepoint::yield() {
  Lock lock(mutex_);
  become_safe_locked();
  become_running_locked(lock);
}

void Safepoint::become_safe_locked() {
  if (--running_ == 1) others_changed_.notify_all();
}

void Safepoint::become_running_locked(Lock& lock) {
  if (stopping_) {
    ++held_up_;
    pause_ended_.wait(lock, [this] { return !stopping_; });
    if (--held_up_ == 0) others_changed_.notify_all();
  }
  ++running_;
}

}  // namespace jmem
