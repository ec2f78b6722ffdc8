#include "model/oracle/state/cells.hpp"

#include <cstring>

namespace jmemcheck::model {

void Cells::fill(std::int64_t start, std::int64_t count, Cell cell) {
  if (count > 0) {
    const Run run{cell, start + count};
    replace(start, {&run, 1});
  }
}

void Cells::copy(const Cells& source, std::int64_t source_start, std::int64_t start, std::int64_t count, Cell stamp) {
  if (count == 0) {
    return;
  }
  const std::size_t first = source.run_holding(source_start);
  const std::size_t last = source.run_holding(source_start + count - 1);
  std::vector<Run> copies;
  copies.reserve(last - first + 1);
  for (std::size_t i = first; i <= last; ++i) {
    stamp.value = source.runs_[i].cell.value;
    copies.push_back({stamp, start + std::min(count, source.runs_[i].end - source_start)});
  }
  replace(start, copies);
}

void Cells::replace(std::int64_t start, std::span<const Run> replacement) {
  if (replacement.empty()) {
    return;
  }
  // The runs from `first` up to `past` give way. A run that reaches beyond either edge keeps that part.
  std::size_t first = run_holding(start);
  const std::size_t past = run_holding(replacement.back().end);
  const bool keeps_head = start > (first == 0 ? 0 : runs_[first - 1].end);
  const Run head{runs_[first].cell, start};

  const std::size_t wanted = replacement.size() + (keeps_head ? 1 : 0);
  const std::size_t following = runs_.size() - past;
  const std::size_t new_size = first + wanted + following;
  while (runs_.size() < new_size) {
    runs_.emplace_back();
  }
  // With this allocator, insert() would move the runs one by one.
  std::memmove(runs_.data() + first + wanted, runs_.data() + past, following * sizeof(Run));
  runs_.resize(new_size);
  if (keeps_head) {
    runs_[first++] = head;
  }
  std::ranges::copy(replacement, runs_.begin() + static_cast<std::ptrdiff_t>(first));
}

}  // namespace jmemcheck::model
