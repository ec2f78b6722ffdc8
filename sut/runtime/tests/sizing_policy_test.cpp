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
  EXPECT_EQ(eden_kib_after(policy, 20, 90), 4 * 1024);
  EXPECT_EQ(policy.tenuring_age(), 0);
  EXPECT_EQ(eden_kib_after(policy, 200, 20), 48 * 1024);
  EXPECT_EQ(policy.tenuring_age(), 2);
}

}  // namespace
}  // namespace jmem
