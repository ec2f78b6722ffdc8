// Chooses the offsets of the fields that one class declares.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "jmem/classes/class.hpp"

namespace jmem {

// Hands out offsets, and remembers the padding that alignment skips. Sizes are powers of two, so padding splits into
// at most one aligned hole of each smaller size.
class OffsetAllocator {
 public:
  constexpr explicit OffsetAllocator(std::uint32_t start_bytes) : end_bytes_(start_bytes) {}

  constexpr std::uint32_t end_bytes() const { return end_bytes_; }

  constexpr std::uint32_t append(unsigned log2_size) {
    for (unsigned smaller = 0; smaller < log2_size; ++smaller) {
      if ((end_bytes_ >> smaller & 1) != 0) holes_[smaller] = advance(smaller);
    }
    return advance(log2_size);
  }

  constexpr std::uint32_t fill_or_append(unsigned log2_size) {
    for (unsigned size = log2_size; size < holes_.size(); ++size) {
      const std::uint32_t offset = holes_[size];
      if (offset == kNoHole) continue;
      holes_[size] = kNoHole;
      for (unsigned rest = log2_size; rest < size; ++rest) holes_[rest] = offset + (1U << rest);
      return offset;
    }
    return append(log2_size);
  }

 private:
  static constexpr std::uint32_t kNoHole = 0;  // the header lies there

  constexpr std::uint32_t advance(unsigned log2_size) {
    end_bytes_ += 1U << log2_size;
    return end_bytes_ - (1U << log2_size);
  }

  std::uint32_t end_bytes_;
  std::array<std::uint32_t, 3> holes_{};  // by log2 of the size
};

template <typename Fields>
struct PlacedFields {
  Fields fields;  // in the order of the kinds
  SlotRange reference_slots;
  std::uint32_t end_bytes = 0;
};
using FieldPlacement = PlacedFields<std::vector<Field>>;

// From `start_bytes` on, each field aligned to its size. The references are consecutive, and small fields fill the gaps
// that alignment leaves. `room` is a vector or an array, with one element for each kind.
template <typename Fields>
constexpr PlacedFields<Fields> place_fields(std::span<const Kind> kinds, std::uint32_t start_bytes, Fields room) {
  PlacedFields<Fields> placement{.fields = std::move(room)};
  OffsetAllocator offsets(start_bytes);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] != Kind::kReference) continue;
    placement.fields[i] = {offsets.append(log2_size_bytes(Kind::kReference)), Kind::kReference};
    if (placement.reference_slots.count++ == 0) {
      placement.reference_slots.first = placement.fields[i].offset_bytes / sizeof(Ref);
    }
  }
  for (const unsigned log2_size : {3U, 2U, 1U, 0U}) {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i] == Kind::kReference || log2_size_bytes(kinds[i]) != log2_size) continue;
      placement.fields[i] = {offsets.fill_or_append(log2_size), kinds[i]};
    }
  }
  placement.end_bytes = offsets.end_bytes();
  return placement;
}

}  // namespace jmem
