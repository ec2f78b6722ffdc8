// How much heap something takes. The specification leaves layout open, so the model knows only bounds.
#pragma once

#include <algorithm>
#include <cstdint>

namespace jmemcheck::model {

// Sums and products saturate, because a request may be for 2^124 arrays.
struct Footprint {
  static constexpr std::int64_t ceiling_bytes = std::int64_t{1} << 61;

  friend Footprint operator+(Footprint a, Footprint b) {
    return {std::min(ceiling_bytes, a.least_bytes + b.least_bytes),
            std::min(ceiling_bytes, a.most_bytes + b.most_bytes)};
  }
  friend Footprint operator*(Footprint each, std::int64_t count) {
    const auto times_count = [count](std::int64_t bytes) {
      return count > 0 && bytes > ceiling_bytes / count ? ceiling_bytes : bytes * count;
    };
    return {times_count(each.least_bytes), times_count(each.most_bytes)};
  }
  Footprint& operator+=(Footprint more) { return *this = *this + more; }

  // No VM can do with less.
  std::int64_t least_bytes = 0;
  // No reasonable VM takes more, with headers, padding and the waste around a big object.
  std::int64_t most_bytes = 0;
};

}  // namespace jmemcheck::model
