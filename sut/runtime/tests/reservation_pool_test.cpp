#include "jmem/support/virtual_memory.hpp"
#include "mirrored_graph.hpp"
#include "stack/stack_vm.hpp"

namespace jmem {
namespace {

// Takes the newest block of that size, which must have been kept.
bool kept_block_is_blank(ReservationPool& pool, std::size_t size_bytes) {
  const std::size_t kept_bytes = pool.kept_bytes();
  const VirtualMemory block = VirtualMemory::reserve(size_bytes, &pool).value();
  EXPECT_EQ(pool.kept_bytes(), kept_bytes - size_bytes);
  return *block.base() == std::byte{} && std::memcmp(block.base(), block.base() + 1, size_bytes - 1) == 0;
}

TEST(ReservationPool, RuntimesOfAnyConfigurationShareOneBlockAndLeaveItBlank) {
  ReservationPool pool;
  mutate_random_graphs(12, false, false, &pool);
  mutate_random_graphs(6, true, false, &pool);
  EXPECT_EQ(pool.kept_bytes(), ReservationPool::kLargestBlockBytes);
  EXPECT_TRUE(kept_block_is_blank(pool, ReservationPool::kLargestBlockBytes));
}

TEST(ReservationPool, AFullHeapAndAFullStackAreLeftBlank) {
  constexpr std::size_t kStackBytes = 128 * kKiB;
  for (const bool growable : {false, true}) {
    ReservationPool pool;
    {
      Config config = with_stacks({.limit_bytes = kStackBytes});
      config.stacks.growable = growable;
      config.stacks.merged = true;
      config.reservation_pool = &pool;
      StackVm vm(config);
      EXPECT_EQ(EndlessRecursion(3).run(vm), Error::kStackOverflow);
      Local list(vm.thread);
      EXPECT_EQ(vm.fill(vm.thread, list, 100'000), Error::kHeapSpace);
      EXPECT_EQ(vm.fill(vm.thread, list), Error::kHeapSpace);
    }
    EXPECT_TRUE(kept_block_is_blank(pool, kStackBytes));
    EXPECT_TRUE(kept_block_is_blank(pool, ReservationPool::kLargestBlockBytes));
  }
}

TEST(ReservationPool, KeepsNoLargeHeapAndNoMoreThanItsLimit) {
  ReservationPool pool;
  EXPECT_TRUE(Runtime::create({.max_heap_bytes = 64 * kMiB, .reservation_pool = &pool}).ok());
  EXPECT_EQ(pool.kept_bytes(), 0);
  std::vector<std::unique_ptr<Runtime>> runtimes(10);
  for (auto& each : runtimes) each = Runtime::create({.max_heap_bytes = 8 * kMiB, .reservation_pool = &pool}).value();
  runtimes.clear();
  EXPECT_EQ(pool.kept_bytes(), ReservationPool::kMostKeptBytes);
}

}  // namespace
}  // namespace jmem
