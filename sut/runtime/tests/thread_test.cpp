#include <atomic>
#include <set>
#include <thread>

#include "mutators.hpp"
#include "test_vm.hpp"

namespace jmem {
namespace {

TEST(Threads, PushOntoOneListWhileAllocatingAndCollecting) {
  constexpr int kPushes = 1500;
  for (const bool use_tlabs : {true, false}) {
    TestVm vm({.max_heap_bytes = kMiB, .use_tlabs = use_tlabs, .large_object_bytes = 1000});
    RootBlock shared(*vm.runtime, 1);
    shared[0] = vm.new_node(-1);
    run_mutators(vm, [&](Thread& thread, int index) {
      for (int i = 0; i < kPushes; ++i) {
        const auto garbage = thread.elements<std::int8_t>(thread.new_array(vm.bytes, i % 1200).value());
        ASSERT_EQ(std::ranges::count(garbage, 0), std::ssize(garbage));
        std::ranges::fill(garbage, -1);
        const Ref node = vm.new_node(thread, index * kPushes + i);
        Ref head;
        do {
          head = thread.get_volatile<Ref>(shared[0], vm.left);
          thread.set<Ref>(node, vm.left, head);
        } while (!thread.compare_and_set<Ref>(shared[0], vm.left, head, node));
        if (i % 500 == index) thread.collect(CollectionKind::kFull);
      }
    });
    vm.collect_young();
    std::set<int> values;
    for (Ref at = shared[0]; at != kNull; at = vm.thread.get<Ref>(at, vm.left)) values.insert(vm.value_of(at));
    EXPECT_EQ(values.size(), kMutators * kPushes + 1);
  }
}

TEST(Threads, AgreeOnHashesAndArrayClasses) {
  constexpr int kObjects = 200;
  TestVm vm;
  RootBlock shared(*vm.runtime, kObjects);
  for (Ref& slot : shared.slots()) slot = vm.thread.new_instance(vm.define({})).value();
  std::vector<std::vector<std::pair<std::int32_t, const Class*>>> seen(kMutators);
  run_mutators(vm, [&](Thread& thread, int index) {
    for (int i = 0; i < kObjects; ++i) {
      seen[index].emplace_back(thread.identity_hash(shared[i]), &vm.array_of(thread.class_of(shared[i])));
      if (i % 50 == 0) thread.collect(CollectionKind::kYoung);
    }
  });
  EXPECT_THAT(seen, testing::Each(seen[0]));
}

TEST(Threads, OneThatOnlyPollsLetsOthersCollectAndIsNotStarved) {
  TestVm vm;
  std::atomic<int> finished = 0;
  run_mutators(vm, [&](Thread& thread, int index) {
    if (index == 0) {
      while (finished < kMutators - 1) thread.collect(CollectionKind::kYoung);
      return;
    }
    const Local node(thread, vm.new_node(thread, index));
    while (thread.space_of(node) != SpaceKind::kOld) thread.poll();
    EXPECT_EQ(thread.get<std::int32_t>(node, vm.value), index);
    ++finished;
  });
}

TEST(Threads, StoresOfADetachedThreadStayRemembered) {
  TestVm vm;
  RootBlock shared(*vm.runtime, 1);
  shared[0] = vm.new_array(vm.objects, kMutators);
  vm.collect_full();
  run_mutators(vm, [&](Thread& thread, int index) {
    const Ref node = vm.new_node(thread, index);
    thread.set_element<Ref>(shared[0], index, node);
  });
  vm.collect_young();
  for (int i = 0; i < kMutators; ++i) EXPECT_EQ(vm.value_of(vm.thread.get_element<Ref>(shared[0], i)), i);
}

TEST(Threads, AllFailOnlyWhenTheHeapIsFull) {
  TestVm vm({.max_heap_bytes = 512 * kKiB});
  RootBlock lists(*vm.runtime, kMutators);
  run_mutators(vm, [&](Thread& thread, int index) {
    Local list(thread);
    EXPECT_EQ(vm.fill(thread, list), Error::kHeapSpace);
    EXPECT_GT(vm.runtime->heap_usage().used_bytes() + 24, 512 * kKiB);
    lists[index] = list;
  });
}

}  // namespace
}  // namespace jmem
