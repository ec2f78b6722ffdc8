#include "model/oracle/state/cells.hpp"

#include <array>
#include <cstring>

namespace jmemcheck::model {

std::size_t Cells::search_chunks(std::int64_t index) const {
  const auto end_of = [](const Chunk& each) { return each.back().end; };
  return index < end_of(first_) ? 0 : 1 + (std::ranges::upper_bound(*later_, index, {}, end_of) - later_->begin());
}

Cells::Runs Cells::runs_from(std::int64_t index) const {
  const std::size_t number = chunk_holding(index);
  const std::span<const Run> rest = std::span(chunk(number)).subspan(run_holding(chunk(number), index));
  return {RunIterator(rest, later().subspan(number)), std::default_sentinel};
}

std::size_t Cells::join_chunks(std::int64_t start, std::int64_t end) {
  const std::size_t number = search_chunks(start);
  const auto from = later_->begin() + static_cast<std::ptrdiff_t>(number);
  const auto past = later_->begin() + static_cast<std::ptrdiff_t>(search_chunks(end - 1));
  for (const Chunk& joined : std::span(from, past)) {
    chunk(number).insert(chunk(number).end(), joined.begin(), joined.end());
  }
  later_->erase(from, past);
  if (later_->empty()) {
    later_.reset();
  }
  return number;
}

void Cells::split_chunk(std::size_t number) {
  constexpr std::size_t piece_runs = most_runs_in_chunk / 2;
  std::vector<Chunk> pieces;
  for (auto rest = std::span(chunk(number)).subspan(piece_runs); !rest.empty();) {
    const auto piece = rest.first(rest.size() < 2 * piece_runs ? rest.size() : piece_runs);
    pieces.emplace_back(piece.begin(), piece.end());
    rest = rest.subspan(piece.size());
  }
  chunk(number).resize(piece_runs);
  if (!later_) {
    later_ = std::make_unique<std::vector<Chunk>>();
  }
  later_->insert(later_->begin() + static_cast<std::ptrdiff_t>(number), std::move_iterator(pieces.begin()),
                 std::move_iterator(pieces.end()));
}

inline void Cells::splice(std::int64_t start, std::span<const Run> replacement) {
  const std::size_t number = later_ ? join_chunks(start, replacement.back().end) : 0;
  const std::int64_t chunk_start = number == 0 ? 0 : chunk(number - 1).back().end;
  Chunk& runs = chunk(number);

  // The runs from `first` up to `past` give way. A run that reaches beyond either edge keeps that part.
  std::size_t first = run_holding(runs, start);
  std::size_t past = first;
  while (past < runs.size() && runs[past].end <= replacement.back().end) {
    ++past;
  }
  const bool keeps_head = start > (first == 0 ? chunk_start : runs[first - 1].end);
  const Cell head = runs[first].cell;

  const std::size_t wanted = replacement.size() + (keeps_head ? 1 : 0);
  if (wanted != past - first) {
    const std::size_t following = runs.size() - past;
    const std::size_t new_size = first + wanted + following;
    while (runs.size() < new_size) {
      runs.emplace_back();
    }
    // With this allocator, insert() would move the runs one by one.
    std::memmove(runs.data() + first + wanted, runs.data() + past, following * sizeof(Run));
    runs.resize(new_size);
  }
  // Without a head, the replacement overwrites this.
  runs[first] = {head, start};
  first += keeps_head ? 1 : 0;
  for (const Run& run : replacement) {
    runs[first++] = run;
  }
  if (runs.size() > most_runs_in_chunk) [[unlikely]] {
    split_chunk(number);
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
  std::array<std::byte, 64 * sizeof(Run)> room;
  std::pmr::monotonic_buffer_resource scratch(room.data(), room.size());
  Chunk copies(&scratch);
  copies.reserve(16);
  for (auto run = source.runs_from(source_start).begin(); copies.empty() || copies.back().end < start + count; ++run) {
    stamp.value = run->cell.value;
    copies.push_back({stamp, start + std::min(count, run->end - source_start)});
  }
  replace(start, copies);
}

void Cells::replace(std::int64_t start, std::span<const Run> replacement) {
  if (!replacement.empty()) {
    splice(start, replacement);
  }
}

}  // namespace jmemcheck::model
