// Where everything lies in a runtime's one reservation of address space.
//
//   | null | large | old | survivor 0 | eden | survivor 1 | live map | work stack | handles | layouts |
//                        ^ young from here on
//
// The large and the old space each have addresses for the whole heap, so either can take all of it and promotion never
// fails; SizingPolicy keeps their sum within the limit. With eden in the middle, what a young collection empties is one
// range, whichever survivor space is in use. A swept old space has holes, so it gets addresses for the young generation
// on top.
#pragma once

#include <array>
#include <cstddef>

#include "jmem/object/ref.hpp"
#include "jmem/runtime/config.hpp"

namespace jmem {

struct AddressMap {
  // The live map has one entry of this size for this many words.
  static constexpr std::size_t kLiveMapEntryBytes = 16;
  static constexpr std::size_t kLiveMapEntryWords = 64;

  static constexpr std::size_t kGapBytes = 192;

  AddressMap(const Config& resolved, std::size_t layout_count);

  // Each starts on a granule, and is followed by a gap that holds no object.
  WordRange large;
  WordRange old;
  WordRange eden;
  std::array<WordRange, 2> survivors;
  WordRange live_map;
  WordRange work_stack;
  WordRange handles;
  WordRange layouts;
  std::size_t total_bytes;
};

}  // namespace jmem
