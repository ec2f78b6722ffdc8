#include <future>

#include "reference_vm.hpp"

namespace jmem {
namespace {

using namespace std::chrono_literals;
using enum ReferenceKind;

class EachCollection : public testing::TestWithParam<CollectionKind> {
 protected:
  void collect() { vm.thread.collect(GetParam()); }
  ReferenceVm vm;
};
INSTANTIATE_TEST_SUITE_P(References, EachCollection, testing::Values(CollectionKind::kYoung, CollectionKind::kFull));

TEST_P(EachCollection, WeakReferencesFollowTheirReferentAndGoTogetherWithIt) {
  Local strong(vm.thread, vm.new_node(1));
  const Local first(vm.thread, vm.refer(kWeak, strong));
  const Local second(vm.thread, vm.refer(kWeak, strong));
  collect();
  EXPECT_EQ(vm.get(first), strong.get());
  EXPECT_EQ(vm.poll(), kNull);

  strong = kNull;
  collect();
  EXPECT_EQ(vm.get(first), kNull);
  EXPECT_EQ(vm.get(second), kNull);
  EXPECT_THAT((std::array{vm.poll(), vm.poll(), vm.poll()}),
              testing::UnorderedElementsAre(first.get(), second.get(), kNull));
  EXPECT_FALSE(vm.references->enqueue(vm.thread, first));
}

TEST_P(EachCollection, NeitherAClearedNorAnUnreachableReferenceIsEnqueued) {
  const Local cleared(vm.thread, vm.refer(kWeak, vm.new_node(1)));
  vm.references->clear(vm.thread, cleared);
  vm.refer(kPhantom, vm.new_node(2));
  collect();
  EXPECT_EQ(vm.poll(), kNull);
  EXPECT_TRUE(vm.references->enqueue(vm.thread, cleared));
  EXPECT_EQ(vm.poll(), cleared.get());
}

TEST_P(EachCollection, AFinalizerComesAfterWeakAndBeforePhantomReferences) {
  Local object(vm.thread, vm.new_finalizable(7));
  const Local weak(vm.thread, vm.refer(kWeak, object));
  const Local phantom(vm.thread, vm.refer(kPhantom, object));
  vm.on_finalize = [&](Thread&, const Local& dying) {
    object = dying.get();
    return Error::kNullPointer;
  };
  object = kNull;
  collect();
  EXPECT_EQ(vm.poll(), weak.get());
  EXPECT_EQ(vm.finalizers.run_ready(vm.thread), 1);
  EXPECT_EQ(vm.finalizers.dropped_errors(), 1);
  EXPECT_EQ(vm.value_of(object), 7);
  EXPECT_EQ(vm.poll(), kNull);
  EXPECT_EQ(vm.get(phantom), kNull);
  EXPECT_TRUE(vm.references->refers_to(vm.thread, phantom, object));

  object = kNull;
  collect();
  EXPECT_EQ(vm.poll(), phantom.get());
  EXPECT_EQ(vm.finalizers.run_ready(vm.thread), 0);
}

TEST(SoftReferences, OutlastCollectionsAndGoBeforeTheHeapIsFull) {
  ReferenceVm vm;
  const Local strong(vm.thread, vm.new_node(1));
  const Local to_strong(vm.thread, vm.refer(kSoft, strong));
  const Local soft(vm.thread, vm.refer(kSoft, vm.new_node(2)));
  const Local weak(vm.thread, vm.refer(kWeak, vm.get(soft)));
  vm.collect_young();
  vm.collect_full();
  EXPECT_EQ(vm.value_of(vm.get(weak)), 2);

  Local list(vm.thread);
  EXPECT_EQ(vm.fill(vm.thread, list), Error::kHeapSpace);
  EXPECT_EQ(vm.get(soft), kNull);
  EXPECT_EQ(vm.get(weak), kNull);
  EXPECT_EQ(vm.get(to_strong), strong.get());
}

TEST(SoftReferences, ALongChainIsKeptWholeAndClearedAtItsHead) {
  ReferenceVm vm({.max_heap_bytes = 32 * kMiB, .verify_after_collection = true});
  Local head(vm.thread, vm.new_node(1));
  constexpr int kLinks = 200'000;
  for (int i = 0; i < kLinks; ++i) head = vm.refer(kSoft, head);
  vm.collect_full();
  Ref link = head;
  for (int i = 0; i < kLinks; ++i) link = vm.get(link);
  EXPECT_EQ(vm.value_of(link), 1);

  EXPECT_TRUE(vm.thread.clear_soft_references());
  EXPECT_EQ(vm.poll(), head.get());
  EXPECT_EQ(vm.poll(), kNull);
  EXPECT_FALSE(vm.thread.clear_soft_references());
}

TEST(ReferenceQueues, RemoveWaitsForTheCollector) {
  ReferenceVm vm;
  EXPECT_EQ(vm.references->remove(vm.thread, vm.queue, 1ms), kNull);
  RootBlock shared(*vm.runtime, 2);
  shared[0] = vm.queue;
  shared[1] = vm.refer(kWeak, vm.new_node(1));
  auto waiter = std::async(std::launch::async, [&] {
    Thread thread(*vm.runtime);
    const Ref arrived = vm.references->remove(thread, shared[0], std::chrono::nanoseconds::max());
    return arrived == shared[1];
  });
  vm.collect_full();
  const SafeRegion region(vm.thread);
  EXPECT_TRUE(waiter.get());
}

TEST(FinalizerThreads, RunEachFinalizerOnceWhileOthersAllocate) {
  ReferenceVm vm;
  constexpr int kObjects = 3000;
  std::vector<std::atomic<int>> runs(kObjects);
  std::atomic<int> total = 0;
  std::promise<void> done;
  vm.on_finalize = [&](Thread& thread, const Local& dying) {
    const Error error = thread.new_array(vm.bytes, 500).error();
    ++runs[thread.get<std::int32_t>(dying, vm.value)];
    if (++total == kObjects) done.set_value();
    return error;
  };
  std::array<std::optional<FinalizerThread>, 2> threads;
  for (auto& thread : threads) thread.emplace(vm.finalizers);
  for (int i = 0; i < kObjects; ++i) vm.new_finalizable(i);
  vm.collect_full();

  const SafeRegion region(vm.thread);
  EXPECT_EQ(done.get_future().wait_for(60s), std::future_status::ready);
  for (auto& thread : threads) thread.reset();
  EXPECT_TRUE(std::ranges::all_of(runs, [](const std::atomic<int>& count) { return count == 1; }));
}

}  // namespace
}  // namespace jmem
