// The fields of one instance or the elements of one array, kept as runs of equal cells so that an array of a
// billion zeros costs as little as an array of one. Many runs are kept in chunks, so that a store moves few of them.
//
// Invariant: the runs' ends rise strictly, and the last is the length. No chunk is empty unless the length is 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <memory_resource>
#include <ranges>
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
  using Chunk = std::pmr::vector<Run>;

  // Valid until the cells change.
  class RunIterator {
   public:
    using value_type = Run;
    using difference_type = std::ptrdiff_t;

    RunIterator() = default;
    RunIterator(std::span<const Run> rest, std::span<const Chunk> later) : rest_(rest), later_(later) {}

    const Run& operator*() const { return rest_.front(); }
    const Run* operator->() const { return rest_.data(); }
    RunIterator& operator++() {
      rest_ = rest_.subspan(1);
      if (rest_.empty() && !later_.empty()) {
        *this = {later_.front(), later_.subspan(1)};
      }
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return rest_.empty(); }

   private:
    std::span<const Run> rest_;
    std::span<const Chunk> later_;
  };
  using Runs = std::ranges::subrange<RunIterator, std::default_sentinel_t>;

  Cells(std::int64_t length, Cell initial, std::pmr::memory_resource* memory) : first_(memory), length_(length) {
    if (length > 0) {
      // A store splits a run in three, and the memory of a vector that has grown is not reused.
      first_.reserve(std::min<std::int64_t>(length, 5));
      Run& run = first_.emplace_back();
      run.cell = initial;
      run.end = length;
    }
  }

  std::int64_t length() const { return length_; }
  bool has_several_runs() const { return first_.size() > 1 || later_; }
  Runs runs() const { return {RunIterator(first_, later()), std::default_sentinel}; }

  // These require an index below the length. The first gives the run that holds it and all that follow.
  Runs runs_from(std::int64_t index) const;
  const Cell& at(std::int64_t index) const {
    const Chunk& holder = chunk(chunk_holding(index));
    return holder[run_holding(holder, index)].cell;
  }

  void fill(std::int64_t start, std::int64_t count, Cell cell);

  // `source` may be this object. The copies keep their values and take the rest from `stamp`.
  void copy(const Cells& source, std::int64_t source_start, std::int64_t start, std::int64_t count, Cell stamp);

  // Sets the cells from `start` to the last end in `replacement`.
  void replace(std::int64_t start, std::span<const Run> replacement);

 private:
  static constexpr std::size_t most_runs_in_chunk = 256;

  static std::size_t run_holding(const Chunk& runs, std::int64_t index) {
    // A binary search that multiplies where upper_bound() would mispredict a branch.
    std::size_t first = 0;
    for (std::size_t count = runs.size(); count > 1; count -= count / 2) {
      first += count / 2 * static_cast<std::size_t>(runs[first + count / 2 - 1].end <= index);
    }
    return first;
  }

  // Chunks are numbered from 0, which is `first_`.
  std::span<const Chunk> later() const { return later_ ? *later_ : std::span<const Chunk>(); }
  const Chunk& chunk(std::size_t number) const { return number == 0 ? first_ : (*later_)[number - 1]; }
  Chunk& chunk(std::size_t number) { return number == 0 ? first_ : (*later_)[number - 1]; }
  std::size_t chunk_holding(std::int64_t index) const { return later_ ? search_chunks(index) : 0; }
  std::size_t search_chunks(std::int64_t index) const;

  // Inline, so that the one run of fill() needs no loop.
  [[gnu::always_inline]] inline void splice(std::int64_t start, std::span<const Run> replacement);
  // Joins the chunks that hold the cells from `start` up to `end`, and gives the number of the result.
  std::size_t join_chunks(std::int64_t start, std::int64_t end);
  void split_chunk(std::size_t number);

  Chunk first_;
  std::unique_ptr<std::vector<Chunk>> later_;
  std::int64_t length_;
};

}  // namespace jmemcheck::model
