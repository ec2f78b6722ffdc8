#include "test_vm.hpp"

namespace jmem {
namespace {

std::string refusal(const Config& config) { return Runtime::create(config).error(); }

TEST(Config, NamesTheBadSetting) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal({.max_heap_bytes = 256 * kKiB - 1}), HasSubstr("maximum heap size is 262143 bytes"));
  EXPECT_THAT(refusal({.max_heap_bytes = 8 * kGiB + 1}), HasSubstr("from 256 KiB to 8 GiB"));
  EXPECT_THAT(refusal({.max_heap_bytes = kMiB, .initial_heap_bytes = kMiB + 1}), HasSubstr("initial heap size"));
  EXPECT_THAT(refusal({.max_heap_bytes = kMiB, .young_bytes = kMiB + 1}), HasSubstr("young generation"));
  EXPECT_THAT(refusal({.tenuring_age = 16}), HasSubstr("tenuring age is 16"));
}

TEST(Config, FillsInDefaults) {
  const Config config = Config{.max_heap_bytes = 256 * kMiB}.resolved().value();
  EXPECT_EQ(config.initial_heap_bytes, 64 * kMiB);
  EXPECT_EQ(config.young_bytes, 64 * kMiB);
  EXPECT_EQ(config.tlab_bytes, 64 * kKiB);
  EXPECT_EQ(config.large_object_bytes, 6 * kMiB);
}

TEST(Error, ReadsAsOnHotSpot) {
  EXPECT_EQ(describe(Error::kHeapSpace).throwable, "java.lang.OutOfMemoryError");
  EXPECT_EQ(describe(Error::kHeapSpace).message, "Java heap space");
  EXPECT_EQ(describe(Error::kArraySizeLimit).message, "Requested array size exceeds VM limit");
}

}  // namespace
}  // namespace jmem
