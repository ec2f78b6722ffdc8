#include <atomic>
#include <thread>

#include "jmem/monitors/lock_bits.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "mutators.hpp"
#include "test_vm.hpp"

namespace jmem {
namespace {

using namespace std::chrono_literals;

std::size_t inflated_monitors(TestVm& vm) { return vm.runtime->parts().monitors.size(); }

TEST(Monitors, CountEntriesAndMayBeLeftInAnyOrder) {
  TestVm vm;
  const Local first(vm.thread, vm.new_node(1));
  const Local second(vm.thread, vm.new_node(2));
  for (const Ref object : {first.get(), second.get(), first.get()}) {
    ASSERT_EQ(monitor_enter(vm.thread, object), Error::kNone);
  }
  vm.collect_young();
  EXPECT_EQ(monitor_exit(vm.thread, first), Error::kNone);
  EXPECT_TRUE(holds_lock(vm.thread, first));
  EXPECT_EQ(monitor_exit(vm.thread, first), Error::kNone);
  EXPECT_FALSE(holds_lock(vm.thread, first));
  EXPECT_TRUE(holds_lock(vm.thread, second));
  EXPECT_EQ(inflated_monitors(vm), 0);
}

TEST(Monitors, RefuseNullAndThreadsThatDoNotHoldThem) {
  TestVm vm;
  const Ref object = vm.new_node(1);
  EXPECT_EQ(monitor_enter(vm.thread, kNull), Error::kNullPointer);
  for (const auto operation : {monitor_exit, monitor_notify, monitor_notify_all}) {
    EXPECT_EQ(operation(vm.thread, kNull), Error::kNullPointer);
    EXPECT_EQ(operation(vm.thread, object), Error::kIllegalMonitorState);
  }
  EXPECT_EQ(monitor_wait(vm.thread, object), Error::kIllegalMonitorState);
}

TEST(Monitors, ShareTheMarkWordWithHashAndAge) {
  TestVm vm;
  const Local object(vm.thread, vm.new_node(1));
  std::int32_t hash = 0;
  {
    const Synchronized block(vm.thread, object);
    hash = vm.thread.identity_hash(object);
    vm.collect_young();
    EXPECT_EQ(monitor_wait(vm.thread, object, 1us), Error::kNone);
    EXPECT_EQ(vm.thread.mark_word(object).load().lock_state(), kLockedBit);
  }
  const MarkWord mark = vm.thread.mark_word(object).load();
  EXPECT_EQ(mark.hash(), hash);
  EXPECT_EQ(mark.age(), 1);
  EXPECT_EQ(mark.lock_state(), 0);
}

TEST(Monitors, ExcludeOtherThreadsWhileTheObjectMoves) {
  constexpr int kIncrements = 2000;
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  shared[0] = vm.new_node(0);
  run_mutators(vm, [&](Thread& thread, int index) {
    for (int i = 0; i < kIncrements; ++i) {
      const Synchronized outer(thread, shared[0]);
      const Synchronized inner(thread, shared[0]);
      const auto count = thread.get<std::int32_t>(shared[0], vm.value);
      if (i % 200 == index) thread.collect(i % 400 == index ? CollectionKind::kYoung : CollectionKind::kFull);
      if (i % 64 == 0) std::this_thread::yield();
      thread.set<std::int32_t>(shared[0], vm.value, count + 1);
    }
  });
  EXPECT_EQ(vm.value_of(shared[0]), kMutators * kIncrements);
  EXPECT_EQ(vm.thread.mark_word(shared[0]).load().lock_state(), 0);
  EXPECT_EQ(inflated_monitors(vm), 0);
}

TEST(Monitors, LetThreadsTakeTurnsByWaitAndNotify) {
  constexpr int kTurns = 100;
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  shared[0] = vm.new_node(0);
  run_mutators(vm, [&](Thread& thread, int index) {
    const Synchronized outer(thread, shared[0]);
    const Synchronized inner(thread, shared[0]);
    // Half of the threads time out again and again, which races with the notifications.
    const auto timeout = index % 2 == 0 ? std::optional<std::chrono::nanoseconds>(20us) : std::nullopt;
    for (int turn = index; turn < kTurns * kMutators; turn += kMutators) {
      while (thread.get<std::int32_t>(shared[0], vm.value) != turn) {
        ASSERT_EQ(monitor_wait(thread, shared[0], timeout), Error::kNone);
      }
      if (turn % 7 == 0) thread.collect(CollectionKind::kYoung);
      thread.set<std::int32_t>(shared[0], vm.value, turn + 1);
      ASSERT_EQ(monitor_notify_all(thread, shared[0]), Error::kNone);
    }
  });
  EXPECT_EQ(vm.value_of(shared[0]), kMutators * kTurns);
  EXPECT_EQ(inflated_monitors(vm), 0);
}

TEST(Monitors, NotifyWakesOneWaiter) {
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  shared[0] = vm.new_node(0);
  int waiting = 0;
  run_mutators(vm, [&](Thread& thread, int index) {
    const Synchronized block(thread, shared[0]);
    if (index != 0) {
      ++waiting;
      EXPECT_EQ(monitor_wait(thread, shared[0]), Error::kNone);
      --waiting;
      return;
    }
    const auto pause = [&] { EXPECT_EQ(monitor_wait(thread, shared[0], 1ms), Error::kNone); };
    while (waiting < kMutators - 1) pause();
    for (int left = waiting; left > 0; --left) {
      EXPECT_EQ(monitor_notify(thread, shared[0]), Error::kNone);
      while (waiting == left) pause();
      pause();
      EXPECT_EQ(waiting, left - 1);
    }
  });
}

TEST(Monitors, AreReleasedWhenTheirOwnerDetaches) {
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  shared[0] = vm.new_node(0);
  run_mutators(vm, [&](Thread& thread, int /*index*/) { EXPECT_EQ(monitor_enter(thread, shared[0]), Error::kNone); });
  EXPECT_EQ(vm.thread.mark_word(shared[0]).load().lock_state(), 0);
}

}  // namespace
}  // namespace jmem
