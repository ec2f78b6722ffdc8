#include "jmem/heap/sizing_policy.hpp"

#include "test_vm.hpp"

namespace jmem {
namespace {

// Fills eden that many times, with the given percentage surviving as 24-byte objects. Returns eden's size in KiB.
std::size_t eden_kib_after(SizingPolicy& policy, int collections, std::size_t surviving_percent) {
  for (int i = 0; i < collections; ++i) {
    const std::size_t eden_words = policy.allowance(0, 0).eden_words;
    const std::size_t copied_words = eden_words * surviving_percent / 100;
    policy.adapt_to_young_collection({eden_words, copied_words / 3, copied_words});
  }
  return policy.allowance(0, 0).eden_words * kWordBytes / kKiB;
}

TEST(SizingPolicy, EdenLeavesTheCacheOnlyWhileThatSavesCopying) {
  SizingPolicy policy(Config{.max_heap_bytes = 256 * kMiB}.resolved().value());
  EXPECT_EQ(eden_kib_after(policy, 10, 0), 512);
  EXPECT_EQ(eden_kib_after(policy, 10, 20), 48 * 1024);
  EXPECT_EQ(eden_kib_after(policy, 10, 0), 512);
}

TEST(SizingPolicy, WhatOutlivesTheLargestEdenIsPromotedAtOnceUntilItStopsDoingSo) {
  SizingPolicy policy(Config{.max_heap_bytes = 256 * kMiB}.resolved().value());
  EXPECT_EQ(eden_kib_after(policy, 20, 90), 512);
  EXPECT_EQ(policy.tenuring_age(), 0);
  policy.note_survival_of_promoted(75, 100);
  EXPECT_EQ(eden_kib_after(policy, 1000, 40), 512);
  EXPECT_EQ(policy.tenuring_age(), 0);

  policy.note_survival_of_promoted(25, 100);
  EXPECT_EQ(policy.tenuring_age(), 2);
  EXPECT_EQ(eden_kib_after(policy, 10, 40), 48 * 1024);

  eden_kib_after(policy, 1, 90);
  EXPECT_EQ(policy.tenuring_age(), 0);
  eden_kib_after(policy, 1, 5);
  EXPECT_EQ(policy.tenuring_age(), 2);
}

TEST(SizingPolicy, SurvivorsThatLieScatteredArePromotedAtOnceEvenIfTheyAreFewer) {
  SizingPolicy policy(Config{.max_heap_bytes = 256 * kMiB}.resolved().value());
  const std::size_t eden_words = eden_kib_after(policy, 10, 20) * kKiB / kWordBytes;
  ASSERT_EQ(policy.tenuring_age(), 2);
  const auto age_after = [&](std::size_t surviving_percent, bool scattered) {
    const std::size_t words = eden_words * surviving_percent / 100;
    policy.adapt_to_young_collection({.eden_words = eden_words,
                                      .copied_objects = words / 3,
                                      .copied_words = words,
                                      .scattered_objects = scattered ? words / 3 : 0});
    return policy.tenuring_age();
  };
  EXPECT_EQ(age_after(20, true), 2);
  EXPECT_EQ(age_after(30, false), 2);
  EXPECT_EQ(age_after(30, true), 0);
  policy.note_survival_of_promoted(20, 100);
  EXPECT_EQ(policy.tenuring_age(), 0);
  policy.note_survival_of_promoted(5, 100);
  EXPECT_EQ(policy.tenuring_age(), 2);
}

TEST(SizingPolicy, AVastHeapIsCollectedLongBeforeItIsFull) {
  constexpr std::size_t kMibWords = kMiB / kWordBytes;
  SizingPolicy policy(Config{.max_heap_bytes = 3 * kGiB, .initial_heap_bytes = 3 * kGiB}.resolved().value());
  policy.adapt_to_full_collection(200 * kMibWords);
  EXPECT_FALSE(policy.is_full_collection_due(1600 * kMibWords));
  EXPECT_TRUE(policy.is_full_collection_due(1601 * kMibWords));
}

TEST(SizingPolicy, LargeGarbageIsCollectedEarlyOnlyWhileThatIsCheap) {
  SizingPolicy policy(Config{.max_heap_bytes = 256 * kMiB}.resolved().value());
  policy.note_full_collection({.traced_words = 100});
  EXPECT_EQ(policy.large_limit_words() * kWordBytes, 16 * kMiB);
  policy.adapt_to_young_collection({.copied_objects = 1'000'000, .promoted_words = 3'000'000});
  EXPECT_GT(policy.large_limit_words() * kWordBytes, 256 * kMiB);
  policy.note_full_collection({.traced_words = 3'000'000});
  EXPECT_GT(policy.large_limit_words() * kWordBytes, 256 * kMiB);
  policy.note_full_collection({.traced_words = 3000, .old_words = 100 * kMiB / kWordBytes});
  EXPECT_GT(policy.large_limit_words() * kWordBytes, 256 * kMiB);
}

TEST(SizingPolicy, ManyRootsMakeCollectionsRarer) {
  SizingPolicy policy(Config{.max_heap_bytes = 256 * kMiB}.resolved().value());
  for (int i = 0; i < 10; ++i) {
    policy.adapt_to_young_collection({.eden_words = policy.allowance(0, 0).eden_words, .root_slots = 1'000'000});
  }
  EXPECT_EQ(eden_kib_after(policy, 0, 0), 48 * 1024);
}

}  // namespace
}  // namespace jmem
