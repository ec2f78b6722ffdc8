#include "model/contract/types.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace jmemcheck {
namespace {

TEST(CanonicalValue, IsWhatACastToTheKindGivesWithOneNaN) {
  const auto extended = [](auto narrow) { return static_cast<Word>(std::int64_t{narrow}); };
  for (const Word edge : {Word{0}, Word{0x80}, Word{0x8000}, Word{0x7f800000}, Word{0x80000000}, Word{0xff800000},
                          Word{0x7ff} << 52, Word{1} << 63, Word{0xfff} << 52}) {
    for (const Word bits : {edge - 1, edge, edge + 1}) {
      const auto low = static_cast<std::uint32_t>(bits);
      EXPECT_EQ(canonical_value(Kind::boolean, bits), bits & 1);
      EXPECT_EQ(canonical_value(Kind::byte, bits), extended(static_cast<std::int8_t>(bits)));
      EXPECT_EQ(canonical_value(Kind::character, bits), static_cast<std::uint16_t>(bits));
      EXPECT_EQ(canonical_value(Kind::short_int, bits), extended(static_cast<std::int16_t>(bits)));
      EXPECT_EQ(canonical_value(Kind::integer, bits), extended(static_cast<std::int32_t>(bits)));
      EXPECT_EQ(canonical_value(Kind::long_int, bits), bits);
      EXPECT_EQ(canonical_value(Kind::single, bits), std::isnan(std::bit_cast<float>(low)) ? 0x7fc00000 : low);
      EXPECT_EQ(canonical_value(Kind::double_, bits),
                std::isnan(std::bit_cast<double>(bits)) ? Word{0x7ff8} << 48 : bits);
    }
  }
}

}  // namespace
}  // namespace jmemcheck
