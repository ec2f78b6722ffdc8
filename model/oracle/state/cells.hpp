// The fields of one instance or the elements of one array, kept as runs of equal cells so that an array of a
// billion zeros costs as little as an array of one.
//
// Invariant: the runs' ends rise strictly, and the last is the length.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "model/contract/types.hpp"

namespace jmemcheck::model {

// How a cell got its value. This decides which requirement a wrong value breaks.
enum class Origin : std::uint8_t { initial, stored, cloned, dimension };

struct Cell {
  // A primitive value, or an ObjectId.
  Word value;
  Origin origin;
  // How many collections were known when the cell was set.
  std::uint32_t collections;
};

class Cells {
 public:
  struct Run {
    Cell cell;
    std::int64_t end;
  };

  Cells(std::int64_t length, Cell initial, std::pmr::memory_resource* memory) : runs_(memory), length_(length) {
    if (length > 0) {
      // A store splits a run in three, and the memory of a vector that has grown is not reused.
      runs_.reserve(std::min<std::int64_t>(length, 5));
      Run& run = runs_.emplace_back();
      run.cell = initial;
      run.end = length;
    }
  }

  std::int64_t length() const { return length_; }
  std::span<const Run> runs() const { return runs_; }
  const Cell& at(std::int64_t index) const { return runs_[run_holding(index)].cell; }

  void fill(std::int64_t start, std::int64_t count, Cell cell);

  // `source` may be this object. The copies keep their values and take the rest from `stamp`.
  void copy(const Cells& source, std::int64_t source_start, std::int64_t start, std::int64_t count, Cell stamp);

  // Sets the cells from `start` to the last end in `replacement`.
  void replace(std::int64_t start, std::span<const Run> replacement);

 private:
  // Inline, so that the one run of fill() needs no loop.
  [[gnu::always_inline]] inline void splice(std::int64_t start, std::span<const Run> replacement);

  // Requires an index below the length.
  std::size_t run_holding(std::int64_t index) const {
    // A binary search that multiplies where upper_bound() would mispredict a branch.
    std::size_t first = 0;
    for (std::size_t count = runs_.size(); count > 1; count -= count / 2) {
      first += count / 2 * static_cast<std::size_t>(runs_[first + count / 2 - 1].end <= index);
    }
    return first;
  }

  std::pmr::vector<Run> runs_;
  std::int64_t length_;
};

}  // namespace jmemcheck::model
