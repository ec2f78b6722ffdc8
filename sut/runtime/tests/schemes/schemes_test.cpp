// Free lists and handles in a whole runtime.
#include <deque>
#include <set>

#include "../mirrored_graph.hpp"

namespace jmem {
namespace {

TEST(Handles, CarryRandomGraphs) {
  mutate_random_graphs(20, false, true);
  mutate_random_graphs(20, true, true);
}

TEST(Handles, StayTheSameWhileTheirObjectsMove) {
  TestVm vm({.max_heap_bytes = kMiB, .use_handles = true, .verify_after_collection = true});
  const Ref handle = vm.new_node(7);
  const Local node(vm.thread, handle);
  vm.collect_young();
  EXPECT_EQ(vm.thread.space_of(handle), SpaceKind::kSurvivor);
  vm.collect_full();
  EXPECT_EQ(vm.thread.space_of(handle), SpaceKind::kOld);
  EXPECT_EQ(node.get(), handle);
  EXPECT_EQ(vm.value_of(handle), 7);
}

TEST(Handles, SufficeForAHeapOfTheSmallestObjectsWhileOtherThreadsHoldSpareOnes) {
  TestVm vm({.max_heap_bytes = 256 * kKiB, .use_handles = true, .verify_after_collection = true});
  const Class& empty = vm.runtime->classes().object_class();
  std::deque<Thread> idle;
  RootBlock kept(*vm.runtime, 256 * kKiB / kWordBytes + 1);
  std::size_t count = 0;
  {
    const SafeRegion waiting(vm.thread);
    for (; count < 300; ++count) {
      kept[count] = idle.emplace_back(*vm.runtime).new_instance(empty).value();
      idle.back().enter_safe_region();
    }
  }
  for (auto made = vm.thread.new_instance(empty); made.ok(); made = vm.thread.new_instance(empty)) {
    kept[count++] = made.value();
  }
  EXPECT_EQ(count, 256 * kKiB / kWordBytes);
  EXPECT_EQ(std::set(kept.slots().begin(), kept.slots().end()).size(), count + 1);
}

struct SweptVm : TestVm {
  SweptVm()
      : TestVm({.max_heap_bytes = 256 * kKiB,
                .tenuring_age = 0,
                .use_free_lists = true,
                .verify_after_collection = true}) {}
};

TEST(SweptSpace, KeepsObjectsInPlaceAndReusesTheGaps) {
  SweptVm vm;
  Local first(vm.thread, vm.new_node(1));
  const Local second(vm.thread, vm.new_node(2));
  vm.collect_full();
  const Ref gap = first;
  const Ref kept = second;
  first = kNull;
  vm.collect_full();
  EXPECT_EQ(second.get(), kept);
  EXPECT_EQ(vm.runtime->heap_usage().old_bytes, vm.node.instance_size_bytes());

  first = vm.new_node(3);
  vm.collect_young();
  EXPECT_EQ(first.get(), gap);
}

TEST(SweptSpace, StillFillsWithLargerObjectsThanItsGaps) {
  SweptVm vm;
  Local small(vm.thread);
  ASSERT_EQ(vm.fill(vm.thread, small, 40), Error::kHeapSpace);
  for (Ref node = small; node != kNull; node = vm.thread.get<Ref>(node, vm.left)) {
    vm.thread.set<Ref>(node, vm.right, kNull);
  }
  Local large(vm.thread);
  ASSERT_EQ(vm.fill(vm.thread, large, 1000), Error::kHeapSpace);
  EXPECT_GT(vm.runtime->heap_usage().used_bytes(), 254 * kKiB);
}

}  // namespace
}  // namespace jmem
