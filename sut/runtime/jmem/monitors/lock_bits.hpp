// The meaning of the mark word's two lock bits. They change independently of each other, of the hash and of the age.
#pragma once

#include <atomic>

#include "jmem/object/header.hpp"

namespace jmem {

// Some thread holds the monitor.
inline constexpr unsigned kLockedBit = 1;
// The MonitorTable has queues for the object. Without this bit a lock is thin: the mark word is all there is to it.
inline constexpr unsigned kInflatedBit = 2;

constexpr bool is_locked(MarkWord mark) { return (mark.lock_state() & kLockedBit) != 0; }
constexpr bool is_inflated(MarkWord mark) { return (mark.lock_state() & kInflatedBit) != 0; }

constexpr MarkWord with_lock_bit(MarkWord mark, unsigned bit) { return mark.with_lock_state(mark.lock_state() | bit); }
constexpr MarkWord without_lock_bit(MarkWord mark, unsigned bit) {
  return mark.with_lock_state(mark.lock_state() & ~bit);
}

// Replaces the word by `change(word)` atomically, and returns what it was.
template <typename Change>
MarkWord update_mark(std::atomic_ref<MarkWord> word, Change change) {
  MarkWord mark = word.load(std::memory_order_relaxed);
  while (!word.compare_exchange_weak(mark, change(mark))) {
  }
  return mark;
}

}  // namespace jmem
