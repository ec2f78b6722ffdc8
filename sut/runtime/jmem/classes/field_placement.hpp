// Chooses the offsets of the fields that one class declares.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "jmem/classes/class.hpp"

namespace jmem {

struct FieldPlacement {
  std::vector<Field> fields;  // in the order of the kinds
  SlotRange reference_slots;
  std::uint32_t end_bytes = 0;
};

// From `start_bytes` on, each field aligned to its size. The references are consecutive, and small fields fill the gaps
// that alignment leaves.
FieldPlacement place_fields(std::span<const Kind> kinds, std::uint32_t start_bytes);

}  // namespace jmem
