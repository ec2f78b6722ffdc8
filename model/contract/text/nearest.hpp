#pragma once

#include <span>
#include <string_view>

namespace jmemcheck {

// The candidate that takes the fewest single-character edits to reach from `word`. Requires at least one.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace jmemcheck
