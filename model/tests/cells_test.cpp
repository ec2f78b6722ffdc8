#include "model/oracle/state/cells.hpp"

#include <gtest/gtest.h>

#include <random>

namespace jmemcheck::model {
namespace {

void expect_same(const Cells& cells, const std::vector<Word>& plain, std::int64_t from) {
  ASSERT_EQ(cells.length(), std::ssize(plain));
  for (std::int64_t i = 0; i < cells.length(); ++i) {
    ASSERT_EQ(cells.at(i).value, plain[i]) << "index " << i;
  }
  for (auto [runs, index] : {std::pair{cells.runs(), std::int64_t{0}}, std::pair{cells.runs_from(from), from}}) {
    for (const Cells::Run& run : runs) {
      ASSERT_LT(index, run.end);
      for (; index < run.end; ++index) {
        ASSERT_EQ(run.cell.value, plain.at(index)) << "index " << index;
      }
    }
    ASSERT_EQ(index, cells.length());
  }
}

// All but one change in `rarely` are of at most three cells. Gives the most runs that there were.
std::ptrdiff_t change_at_random(std::int64_t length, int steps, unsigned rarely) {
  std::mt19937 random(length);
  const auto up_to = [&](std::int64_t most) { return static_cast<std::int64_t>(random() % (most + 1)); };
  Cells cells(length, {}, std::pmr::get_default_resource());
  std::vector<Word> plain(length);
  std::ptrdiff_t most_runs = 0;
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    const bool is_long = random() % rarely == 0;
    const std::int64_t count = up_to(is_long ? length : 3);
    const std::int64_t start = up_to(length - count);
    if (step % 3 == 0) {
      const std::int64_t from = up_to(length - count);
      cells.copy(cells, from, start, count, {});
      std::ranges::copy(std::vector(plain.begin() + from, plain.begin() + from + count), plain.begin() + start);
    } else {
      cells.fill(start, count, {static_cast<Word>(step)});
      std::fill_n(plain.begin() + start, count, step);
    }
    if (is_long || step % 100 == 0) {
      expect_same(cells, plain, up_to(length - 1));
      most_runs = std::max(most_runs, std::ranges::distance(cells.runs()));
    }
  }
  return most_runs;
}

TEST(Cells, AgreeWithAPlainVectorUnderRandomFillsAndCopies) {
  for (std::int64_t length = 1; length <= 40; ++length) {
    change_at_random(length, 200, 1);
  }
}

TEST(Cells, AgreeWithItTooWhenTheirRunsFillManyChunks) {
  EXPECT_GT(change_at_random(600, 30'000, 300), 256);
  EXPECT_GT(change_at_random(5'000, 60'000, 1000), 2048);
}

}  // namespace
}  // namespace jmemcheck::model
