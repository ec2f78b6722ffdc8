#include "model/oracle/state/cells.hpp"

#include <array>
#include <cstring>

namespace jmemcheck::model {

inline void Cells::splice(std::int64_t start, std::span<const Run> replacement) {
  // The runs from `first` up to `past` give way. A run that reaches beyond either edge keeps that part.
  std::size_t first = run_holding(start);
  std::size_t past = first;
  while (past < runs_.size() && runs_[past].end <= replacement.back().end) {
    ++past;
  }
  const bool keeps_head = start > (first == 0 ? 0 : runs_[first - 1].end);
  const Cell head = runs_[first].cell;

  const std::size_t wanted = replacement.size() + (keeps_head ? 1 : 0);
  if (wanted != past - first) {
    const std::size_t following = runs_.size() - past;
    const std::size_t new_size = first + wanted + following;
    while (runs_.size() < new_size) {
      runs_.emplace_back();
    }
    // With this allocator, insert() would move the runs one by one.
    std::memmove(runs_.data() + first + wanted, runs_.data() + past, following * sizeof(Run));
    runs_.resize(new_size);
  }
  // Without a head, the replacement overwrites this.
  runs_[first] = {head, start};
  first += keeps_head ? 1 : 0;
  for (const Run& run : replacement) {
    runs_[first++] = run;
  }
}

void Cells::fill(std::int64_t start, std::int64_t count, Cell cell) {
  if (count > 0) {
    const Run run{cell, start + count};
    splice(start, {&run, 1});
  }
}

void Cells::copy(const Cells& source, std::int64_t source_start, std::int64_t start, std::int64_t count, Cell stamp) {
  if (count == 0) {
    return;
  }
  const std::size_t first = source.run_holding(source_start);
  const std::size_t last = source.run_holding(source_start + count - 1);
  std::array<std::byte, 32 * sizeof(Run)> room;
  std::pmr::monotonic_buffer_resource scratch(room.data(), room.size());
  std::pmr::vector<Run> copies(&scratch);
  copies.reserve(last - first + 1);
  for (std::size_t i = first; i <= last; ++i) {
    stamp.value = source.runs_[i].cell.value;
    copies.push_back({stamp, start + std::min(count, source.runs_[i].end - source_start)});
  }
  replace(start, copies);
}

void Cells::replace(std::int64_t start, std::span<const Run> replacement) {
  if (!replacement.empty()) {
    splice(start, replacement);
  }
}

}  // namespace jmemcheck::model
