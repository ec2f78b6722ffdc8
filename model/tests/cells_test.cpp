#include "model/oracle/state/cells.hpp"

#include <gtest/gtest.h>

#include <random>

namespace jmemcheck::model {
namespace {

TEST(Cells, AgreeWithAPlainVectorUnderRandomFillsAndCopies) {
  std::mt19937 random(1);
  for (std::int64_t length = 1; length <= 40; ++length) {
    Cells cells(length, {}, std::pmr::get_default_resource());
    std::vector<Word> plain(length);
    for (int step = 0; step < 200; ++step) {
      const auto count = static_cast<std::int64_t>(random() % (length + 1));
      const auto start = static_cast<std::int64_t>(random() % (length - count + 1));
      if (step % 3 == 0) {
        const auto from = static_cast<std::int64_t>(random() % (length - count + 1));
        cells.copy(cells, from, start, count, {});
        std::ranges::copy(std::vector(plain.begin() + from, plain.begin() + from + count), plain.begin() + start);
      } else {
        cells.fill(start, count, {static_cast<Word>(step)});
        std::fill_n(plain.begin() + start, count, step);
      }
      ASSERT_EQ(cells.length(), length);
      ASSERT_EQ(std::ranges::adjacent_find(cells.runs(), std::greater_equal{}, &Cells::Run::end), cells.runs().end());
      for (std::int64_t i = 0; i < length; ++i) {
        ASSERT_EQ(cells.at(i).value, plain[i]) << "index " << i << " after step " << step;
      }
    }
  }
}

}  // namespace
}  // namespace jmemcheck::model
