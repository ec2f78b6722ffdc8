#include "jmem/threads/vm_thread.hpp"

#include <stdexcept>

#include "jmem/runtime/runtime_parts.hpp"
#include "test_vm.hpp"

namespace jmem {
namespace {

TEST(VmThreads, LeaveTheirObjectsBehindAndCollectWhileTheyAreAwaited) {
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  const auto started = VmThread::start(*vm.runtime, [&](Thread& thread, JvmStack& /*stack*/) {
    shared[0] = vm.new_node(thread, 7);
    thread.collect(CollectionKind::kYoung);
  });
  started.value()->join(vm.thread);
  vm.collect_full();
  EXPECT_EQ(vm.value_of(shared[0]), 7);
}

TEST(VmThreads, RunOutOfStackMemoryAndGiveItBackWhenTheyEnd) {
  Config config{.max_heap_bytes = kMiB};
  config.max_thread_stacks_bytes = 3 * (kMiB + config.stacks.native_limit_bytes + VmThread::kHostStackBytes) + kMiB;
  TestVm vm(config);
  RootBlock gate(*vm.runtime, 1);
  gate[0] = vm.new_node(0);
  const auto pass_gate = [&](Thread& thread, JvmStack& /*stack*/) { const Synchronized passing(thread, gate[0]); };
  for (int round = 0; round < 3; ++round) {
    std::vector<std::unique_ptr<VmThread>> threads;
    {
      const Synchronized closed(vm.thread, gate[0]);
      for (int i = 0; i < 3; ++i) threads.push_back(VmThread::start(*vm.runtime, pass_gate, kMiB).value());
      // The first has room for its JVM stack but not for its native one.
      EXPECT_EQ(VmThread::start(*vm.runtime, pass_gate, kMiB).error(), Error::kThreadStack);
      EXPECT_EQ(VmThread::start(*vm.runtime, pass_gate, 2 * kMiB).error(), Error::kThreadStack);
      EXPECT_FALSE(threads.front()->join_for(vm.thread, std::chrono::milliseconds(1)));
    }
    for (const auto& thread : threads) EXPECT_TRUE(thread->join_for(vm.thread, std::chrono::minutes(1)));
    EXPECT_EQ(vm.runtime->parts().stack_budget.used_bytes(), 0);
  }
}

TEST(VmThreads, KeepTheExceptionThatEndedThem) {
  TestVm vm;
  const auto started = VmThread::start(*vm.runtime, [](Thread&, JvmStack&) { throw std::runtime_error("ended"); });
  started.value()->join(vm.thread);
  EXPECT_THROW(std::rethrow_exception(started.value()->uncaught()), std::runtime_error);
}

}  // namespace
}  // namespace jmem
