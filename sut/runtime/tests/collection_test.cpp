#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <set>

#include "jmem/heap/space.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "test_vm.hpp"

namespace jmem {
namespace {

TEST(Generations, AnObjectAgesThroughTheSurvivorSpacesAndKeepsItsMarkWord) {
  TestVm vm({.max_heap_bytes = kMiB, .tenuring_age = 3});
  const Local node(vm.thread, vm.new_node(5));
  EXPECT_EQ(vm.thread.space_of(node), SpaceKind::kEden);
  const std::int32_t hash = vm.thread.identity_hash(node);
  vm.thread.mark_word(node) = vm.thread.mark_word(node).load().with_lock_state(2);
  for (unsigned age = 1; age <= 3; ++age) {
    vm.collect_young();
    EXPECT_EQ(vm.thread.space_of(node), SpaceKind::kSurvivor);
    EXPECT_EQ(vm.thread.mark_word(node).load().age(), age);
  }
  vm.collect_young();
  EXPECT_EQ(vm.thread.space_of(node), SpaceKind::kOld);
  vm.collect_full();
  EXPECT_EQ(vm.thread.identity_hash(node), hash);
  EXPECT_EQ(vm.thread.mark_word(node).load().lock_state(), 2);
  EXPECT_EQ(vm.runtime->collection_counts().young, 4);
  EXPECT_EQ(vm.runtime->collection_counts().full, 1);
  EXPECT_EQ(vm.runtime->heap_usage().used_bytes(), 24);
}

TEST(Generations, TheLargeObjectThresholdIsExact) {
  TestVm vm({.max_heap_bytes = kMiB, .large_object_bytes = 64});
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(vm.thread.space_of(vm.new_array(vm.bytes, 56 - 12)), SpaceKind::kEden);
    EXPECT_EQ(vm.thread.space_of(vm.new_array(vm.bytes, 64 - 12)), SpaceKind::kLarge);
  }
}

TEST(Generations, AtomicStoresAreRemembered) {
  TestVm vm;
  const Local holder(vm.thread, vm.new_node(0));
  vm.collect_full();
  const Ref first = vm.new_node(1);
  vm.thread.set_volatile<Ref>(holder, vm.left, first);
  const Ref second = vm.new_node(2);
  EXPECT_FALSE(vm.thread.compare_and_set<Ref>(holder, vm.right, second, second));
  EXPECT_TRUE(vm.thread.compare_and_set<Ref>(holder, vm.right, kNull, second));
  vm.collect_young();
  EXPECT_EQ(vm.value_of(vm.thread.get_volatile<Ref>(holder, vm.left)), 1);
  EXPECT_EQ(vm.value_of(vm.thread.get_volatile<Ref>(holder, vm.right)), 2);
}

TEST(Generations, ALongArrayThatIsPromotedBeforeItsElementsKeepsThem) {
  constexpr std::int32_t kLength = 1000;
  TestVm vm({.max_heap_bytes = 16 * kMiB, .tenuring_age = 1, .verify_after_collection = true});
  const Local outer(vm.thread, vm.new_array(vm.objects, kLength));
  vm.collect_young();
  const Ref inner = vm.new_array(vm.objects, kLength);
  vm.thread.set_element<Ref>(outer, kLength - 1, inner);
  const auto inner_array = [&] { return vm.thread.get_element<Ref>(outer, kLength - 1); };
  for (std::int32_t i = 0; i < kLength; ++i) {
    const Ref node = vm.new_node(i);
    vm.thread.set_element<Ref>(inner_array(), i, node);
  }
  vm.collect_young();
  ASSERT_EQ(vm.thread.space_of(outer), SpaceKind::kOld);
  ASSERT_EQ(vm.thread.space_of(inner_array()), SpaceKind::kSurvivor);
  vm.collect_young();
  ASSERT_EQ(vm.thread.space_of(inner_array()), SpaceKind::kOld);
  for (std::int32_t i = 0; i < kLength; ++i) ASSERT_EQ(vm.value_of(vm.thread.get_element<Ref>(inner_array(), i)), i);
}

TEST(RememberedSet, FollowsDistinctSlotsAndNotStores) {
  RememberedSet set;
  std::array<Ref, 3> slots{};
  for (int i = 0; i < 300'000; ++i) set.add(&slots[i % 3]);
  EXPECT_LE(set.slots().size(), 1 << 16);
  EXPECT_EQ(std::set(set.slots().begin(), set.slots().end()).size(), 3);
}

TEST(Collections, ADeepListNeedsNoRecursion) {
  TestVm vm({.max_heap_bytes = 32 * kMiB, .young_bytes = 16 * kMiB});
  Local list(vm.thread);
  constexpr int kLength = 300'000;
  for (int i = 0; i < kLength; ++i) {
    const Ref head = vm.new_node(i);
    vm.thread.set<Ref>(head, vm.left, list);
    list = head;
  }
  vm.collect_young();
  vm.collect_full();
  int expected = kLength;
  for (Ref at = list; at != kNull; at = vm.thread.get<Ref>(at, vm.left)) ASSERT_EQ(vm.value_of(at), --expected);
  EXPECT_EQ(expected, 0);
}

// Recurses to `depth`, collecting on the way down and up, and returns how many locals still hold their own node.
int count_intact_locals(TestVm& vm, int depth) {
  if (depth == 0) return 0;
  const Local node(vm.thread, vm.new_node(depth));
  const int deeper = count_intact_locals(vm, depth - 1);
  const Local second(vm.thread, vm.new_node(-depth));
  vm.thread.collect(depth % 2 == 0 ? CollectionKind::kYoung : CollectionKind::kFull);
  return deeper + (vm.value_of(node) == depth && vm.value_of(second) == -depth ? 1 : 0);
}

TEST(Roots, LocalsSpanSegments) {
  TestVm vm({.max_heap_bytes = kMiB, .verify_after_collection = false});
  EXPECT_EQ(count_intact_locals(vm, 1100), 1100);
}

TEST(Exhaustion, ManySmallLargeObjectsNeedFewPauses) {
  TestVm vm({.max_heap_bytes = 4 * kMiB, .large_object_bytes = 64, .verify_after_collection = false});
  for (const std::int32_t payload_bytes : {8, 64}) {
    Local list(vm.thread);
    EXPECT_EQ(vm.fill(vm.thread, list, payload_bytes), Error::kHeapSpace);
  }
  EXPECT_LT(vm.runtime->collection_counts().young, 200);
}

TEST(Exhaustion, NearlyAllOfTheMaximumCanBeLiveAndTheHeapRecovers) {
  for (const std::size_t max_bytes : {256 * kKiB, 3 * kMiB + 1}) {
    TestVm vm({.max_heap_bytes = max_bytes, .initial_heap_bytes = 1});
    for (const std::size_t payload_bytes : {std::size_t{0}, std::size_t{100}, max_bytes / 30, std::size_t{0}}) {
      const std::uint64_t full_before = vm.runtime->collection_counts().full;
      Local list(vm.thread);
      EXPECT_EQ(vm.fill(vm.thread, list, payload_bytes), Error::kHeapSpace);
      const HeapUsage usage = vm.runtime->heap_usage();
      EXPECT_GT(usage.used_bytes() + payload_bytes + 32, max_bytes);
      EXPECT_LE(usage.used_bytes(), usage.committed_bytes);
      EXPECT_LE(usage.committed_bytes, max_bytes);
      EXPECT_LE(vm.runtime->collection_counts().full - full_before, 8);
    }
    EXPECT_TRUE(vm.thread.new_array(vm.bytes, max_bytes - 24).ok());
  }
}

TEST(Exhaustion, GarbageIsReusedBesideAHeapThatIs97PercentLive) {
  TestVm vm;
  const Local ballast(vm.thread, vm.new_array(vm.bytes, kMiB * 97 / 100));
  RootBlock ring(*vm.runtime, 16);
  for (int i = 0; i < 20'000; ++i) ring[i % 16] = vm.new_array(vm.bytes, i % 1000);
  EXPECT_EQ(vm.thread.length(ring[0]), 984);
}

TEST(Sizing, CommittedMemoryStartsAtTheInitialSizeAndFollowsLiveData) {
  TestVm vm({.max_heap_bytes = 64 * kMiB, .initial_heap_bytes = kMiB});
  const auto committed = [&] { return vm.runtime->heap_usage().committed_bytes; };
  EXPECT_EQ(committed(), kMiB);
  EXPECT_FALSE(vm.thread.new_array(vm.bytes, 100 * kMiB).ok());
  EXPECT_EQ(committed(), kMiB);
  Local array(vm.thread, vm.new_array(vm.bytes, 10 * kMiB));
  EXPECT_GT(committed(), 10 * kMiB);
  array = kNull;
  vm.collect_full();
  EXPECT_EQ(committed(), kMiB);
}

std::size_t resident_heap_bytes(Runtime& runtime) {
  const Heap& heap = runtime.parts().heap;
  const std::size_t size_bytes = heap.map().live_map.start * kWordBytes;
  std::vector<unsigned char> pages(size_bytes / getpagesize());
  EXPECT_EQ(mincore(heap.objects().address(kNull), size_bytes, pages.data()), 0);
  return std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; }) * getpagesize();
}

TEST(Sizing, SpacesThatTakeTurnsShareOneBudgetOfPages) {
  constexpr std::size_t kMax = 16 * kMiB;
  TestVm vm({.max_heap_bytes = kMax, .verify_after_collection = false});
  EXPECT_EQ(resident_heap_bytes(*vm.runtime), 0);
  for (const std::int32_t payload_bytes : {1000, 1'000'000, 1000}) {
    Local list(vm.thread);
    EXPECT_EQ(vm.fill(vm.thread, list, payload_bytes), Error::kHeapSpace);
    EXPECT_LE(resident_heap_bytes(*vm.runtime), kMax + 2 * kMiB);
  }
}

TEST(Sizing, AYoungGenerationThatGrewInVainGivesItsPagesBack) {
  TestVm vm({.max_heap_bytes = 128 * kMiB, .initial_heap_bytes = 128 * kMiB, .verify_after_collection = false});
  Local list(vm.thread);
  while (vm.runtime->heap_usage().used_bytes() < 72 * kMiB) {
    const Ref head = vm.new_array(vm.objects, 1000);
    vm.thread.set_element<Ref>(head, 0, list);
    list = head;
  }
  // Eden had 24 MiB and each survivor space 4. A huge page may be left over at the end of each space.
  EXPECT_LE(resident_heap_bytes(*vm.runtime), (72 + 20) * kMiB);
}

// Untouched pages cost nothing, so this needs little real memory.
TEST(Sizing, DeadLargeArraysAreCollectedEarlyAndLiveOnesSeldom) {
  constexpr std::int32_t kCount = 200;
  TestVm vm({.max_heap_bytes = 512 * kMiB,
             .initial_heap_bytes = 512 * kMiB,
             .large_object_bytes = 64 * kKiB,
             .verify_after_collection = false});
  for (std::int32_t i = 0; i < kCount; ++i) {
    vm.new_array(vm.bytes, kMiB);
    ASSERT_LE(vm.runtime->heap_usage().large_bytes, 18 * kMiB);
  }
  const std::uint64_t before = vm.runtime->collection_counts().full;
  RootBlock kept(*vm.runtime, kCount);
  for (Ref& slot : kept.slots()) slot = vm.new_array(vm.bytes, kMiB);
  EXPECT_LE(vm.runtime->collection_counts().full - before, 8);
}

TEST(Sizing, ObjectsWorkPastFourGiB) {
  TestVm vm({.max_heap_bytes = 5 * kGiB, .initial_heap_bytes = 5 * kGiB, .verify_after_collection = false});
  constexpr std::int32_t kLength = (1 << 29) + 1;
  const Local longs(vm.thread, vm.new_array(vm.array_of(Kind::kLong), kLength));
  vm.thread.set_element<std::int64_t>(longs, kLength - 1, 9);
  const Local node(vm.thread, vm.new_node(3));
  vm.thread.set<Ref>(node, vm.left, longs);
  vm.collect_young();
  vm.collect_full();
  EXPECT_EQ(vm.thread.get_element<std::int64_t>(vm.thread.get<Ref>(node, vm.left), kLength - 1), 9);
  EXPECT_EQ(vm.thread.get_element<std::int64_t>(longs, 0), 0);
}

TEST(Checking, FreedMemoryIsPoisoned) {
  if (!kCheckedBuild) GTEST_SKIP() << "only checked builds poison";
  TestVm vm;
  const auto dead = vm.thread.elements<std::uint8_t>(vm.new_array(vm.bytes, 8));
  vm.collect_young();
  EXPECT_THAT(dead, testing::Each(Space::kPoison));
}

TEST(CheckingDeathTest, TheVerifierFindsAStaleReference) {
  TestVm vm;
  const Local holder(vm.thread, vm.new_node(0));
  vm.collect_full();
  const Ref young = vm.new_node(1);
  vm.runtime->parts().heap.objects().at<Ref>(holder, vm.left.offset_bytes) = young;
  EXPECT_DEATH(vm.collect_young(), "where no object starts");
}

}  // namespace
}  // namespace jmem
