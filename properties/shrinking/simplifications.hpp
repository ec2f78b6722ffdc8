// The ways in which a trace can be made simpler. Each yields a valid trace that is strictly simpler, so shrinking ends.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/contract/trace.hpp"

namespace jmemcheck::shrinking {

// A numbered family of candidates. `make` gives nothing for a number that does not apply to the trace.
struct Simplification {
  std::function<std::size_t(const Trace&)> count;
  std::function<std::optional<Trace>(const Trace&, std::size_t number)> make;
};

// What becomes of a large count or size that can be neither 0 nor 1.
enum class Amounts : std::uint8_t {
  // It goes down to the least that still fails.
  searched,
  // It stays. Where a compiler's or a collector's timing decides, the least that failed once seldom fails again.
  kept,
};

// The boldest first.
const std::vector<Simplification>& simplifications(Amounts amounts);

// Keeps the operations for which `keep(position)` holds. The body of one that goes takes its place.
Trace filter_operations(const Trace& trace, const std::function<bool(std::size_t)>& keep);

}  // namespace jmemcheck::shrinking
