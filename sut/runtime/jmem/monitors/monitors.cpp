#include "jmem/monitors/monitors.hpp"

#include "jmem/monitors/lock_bits.hpp"
#include "jmem/runtime/runtime_parts.hpp"

namespace jmem {
namespace {

// Most locks are held for less time than it takes to block and wake a thread.
constexpr int kSpinsBeforeBlocking = 100;

MonitorTable& table_of(Thread& thread) { return thread.runtime().parts().monitors; }

bool try_lock(Thread& thread, Ref object) {
  const std::atomic_ref<MarkWord> word = thread.mark_word(object);
  MarkWord mark = word.load(std::memory_order_relaxed);
  while (!is_locked(mark)) {
    MarkWord locked = with_lock_bit(mark, kLockedBit);
    if (JMEM_PLANTED(thread.runtime().config(), kAgeLostOnLock)) locked = locked.with_age(0);
    if (word.compare_exchange_weak(mark, locked)) return true;
  }
  return false;
}

[[gnu::noinline]] void lock_slow(Thread& thread, Ref contended, std::size_t entries) {
  const Local object(thread, contended);
  for (int spins = 1; !try_lock(thread, object); ++spins) {
    if (spins == kSpinsBeforeBlocking) {
      if (JMEM_PLANTED(thread.runtime().config(), kNoExclusion)) break;
      table_of(thread).await_exit(thread, object);
      spins = 0;
    }
  }
  thread.locks().push(object, entries);
}

void unlock(Thread& thread, const LockStack::Entry& held) {
  const Ref object = held.object;
  thread.locks().erase(&held);
  const MarkWord before =
      update_mark(thread.mark_word(object), [](MarkWord mark) { return without_lock_bit(mark, kLockedBit); });
  if (is_inflated(before)) [[unlikely]] {
    if (JMEM_PLANTED(thread.runtime().config(), kHashLostOnUnlock)) {
      update_mark(thread.mark_word(object), [](MarkWord mark) { return mark.with_hash(0); });
    }
    table_of(thread).wake_entrant(thread, object);
  }
}

Error not_held(Ref object) { return object == kNull ? Error::kNullPointer : Error::kIllegalMonitorState; }

Error notify(Thread& thread, Ref object, bool all) {
  if (!holds_lock(thread, object)) return not_held(object);
  if (is_inflated(thread.mark_word(object).load(std::memory_order_relaxed))) table_of(thread).notify(object, all);
  return Error::kNone;
}

}  // namespace

Error monitor_enter(Thread& thread, Ref object) {
  if (object == kNull) return Error::kNullPointer;
  if (try_lock(thread, object)) [[likely]] {
    thread.locks().push(object, 1);
  } else if (LockStack::Entry* const held = thread.locks().find(object)) {
    ++held->entries;
  } else {
    lock_slow(thread, object, 1);
  }
  return Error::kNone;
}

Error monitor_exit(Thread& thread, Ref object) {
  LockStack::Entry* const held = thread.locks().find(object);
  if (held == nullptr) return not_held(object);
  if (--held->entries == 0) unlock(thread, *held);
  return Error::kNone;
}

Error monitor_wait(Thread& thread, Ref object, std::optional<std::chrono::nanoseconds> timeout) {
  const LockStack::Entry* const held = thread.locks().find(object);
  if (held == nullptr) return not_held(object);
  const std::size_t entries = held->entries;
  const Local awaited(thread, object);
  MonitorTable::Parked parked;
  table_of(thread).add_waiter(thread, object, parked);
  unlock(thread, *held);
  table_of(thread).await_notification(thread, awaited, parked, timeout);
  lock_slow(thread, awaited, entries);
  return Error::kNone;
}

Error monitor_notify(Thread& thread, Ref object) { return notify(thread, object, false); }

Error monitor_notify_all(Thread& thread, Ref object) { return notify(thread, object, true); }

void release_all_monitors(Thread& thread) {
  while (!thread.locks().empty()) unlock(thread, thread.locks().newest());
}

Synchronized::Synchronized(Thread& thread, Ref object) : thread_(thread), object_(thread, object) {
  const Error error = monitor_enter(thread, object);
  JMEM_CHECK(error == Error::kNone, "a synchronized block was given null");
}

Synchronized::~Synchronized() {
  const Error error = monitor_exit(thread_, object_);
  JMEM_CHECK(error == Error::kNone, "a synchronized block's monitor was released inside it");
}

}  // namespace jmem
