#include "jmem/monitors/monitor_table.hpp"

#include <algorithm>

#include "jmem/monitors/lock_bits.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {

// Collections learn of the table when it is first needed, so a runtime without contention pays nothing for it.
std::unique_lock<std::mutex> MonitorTable::lock_to_inflate(Thread& thread) {
  std::call_once(joined_collections_, [&] {
    memory_.emplace(thread.runtime().parts().heap.objects());
    thread.runtime().add_participant(*this);
  });
  return std::unique_lock(mutex_);
}

void MonitorTable::await_exit(Thread& thread, const Local& object) {
  Parked parked;
  {
    const auto lock = lock_to_inflate(thread);
    // One step tests the lock and inflates it, so the owner's exit either comes first or sees the bit.
    const MarkWord before = update_mark(thread.mark_word(object), [](MarkWord mark) {
      return is_locked(mark) ? with_lock_bit(mark, kInflatedBit) : mark;
    });
    if (!is_locked(before)) return;
    monitors_[object].entrants.push_back(&parked);
  }
  park(thread, parked, std::nullopt);
}

void MonitorTable::wake_entrant(Thread& thread, Ref object) {
  const std::lock_guard lock(mutex_);
  const auto monitor = monitors_.find(object);
  if (monitor == monitors_.end() || monitor->second.entrants.empty()) return;
  Parked& first = *monitor->second.entrants.front();
  monitor->second.entrants.pop_front();
  first.woken = true;
  first.changed.notify_one();
  deflate_if_idle_locked(thread, monitor);
}

void MonitorTable::add_waiter(Thread& thread, Ref object, Parked& parked) {
  const auto lock = lock_to_inflate(thread);
  update_mark(thread.mark_word(object), [](MarkWord mark) { return with_lock_bit(mark, kInflatedBit); });
  monitors_[object].waiters.push_back(&parked);
}

void MonitorTable::await_notification(Thread& thread, const Local& object, Parked& parked,
                                      std::optional<std::chrono::nanoseconds> timeout) {
  if (park(thread, parked, timeout)) return;
  const std::lock_guard lock(mutex_);
  if (parked.woken) return;
  const auto monitor = monitors_.find(object);
  monitor->second.waiters.remove(&parked);
  monitor->second.entrants.remove(&parked);
  deflate_if_idle_locked(thread, monitor);
}

void MonitorTable::notify(Ref object, bool all) {
  const std::lock_guard lock(mutex_);
  const auto monitor = monitors_.find(object);
  if (monitor == monitors_.end()) return;
  auto& [entrants, waiters] = monitor->second;
  if (waiters.empty()) return;
  entrants.splice(entrants.end(), waiters, waiters.begin(), all ? waiters.end() : std::next(waiters.begin()));
}

std::size_t MonitorTable::size() {
  const std::lock_guard lock(mutex_);
  return monitors_.size();
}

void MonitorTable::deflate_if_idle_locked(Thread& thread, Monitors::iterator monitor) {
  if (!monitor->second.entrants.empty() || !monitor->second.waiters.empty()) return;
  update_mark(thread.mark_word(monitor->first), [](MarkWord mark) { return without_lock_bit(mark, kInflatedBit); });
  monitors_.erase(monitor);
}

bool MonitorTable::park(Thread& thread, Parked& parked, std::optional<std::chrono::nanoseconds> timeout) {
  // Longer than this would overflow the clock, and is as good as for ever.
  constexpr std::chrono::nanoseconds kLongestTimeout = std::chrono::years(100);
  const SafeRegion blocked(thread);
  // Released before the safe region ends: a running thread may need the mutex to reach the pause that this one awaits.
  std::unique_lock lock(mutex_);
  const auto is_woken = [&] { return parked.woken; };
  if (timeout) return parked.changed.wait_for(lock, std::min(*timeout, kLongestTimeout), is_woken);
  parked.changed.wait(lock, is_woken);
  return true;
}

void MonitorTable::visit_roots(SlotVisitor& visitor) {
  Monitors moved;
  while (!monitors_.empty()) {
    auto node = monitors_.extract(monitors_.begin());
    visitor.visit(node.key());
    moved.insert(std::move(node));
  }
  monitors_.swap(moved);
}

void MonitorTable::verify() const {
  for (const auto& [object, monitor] : monitors_) {
    JMEM_CHECK(is_inflated(memory_->header(object).mark), "object {} has a monitor but no inflated bit",
               word_index(object));
    JMEM_CHECK(!monitor.entrants.empty() || !monitor.waiters.empty(), "the monitor of object {} is idle",
               word_index(object));
  }
}

}  // namespace jmem
