// Presents the simplifications of a trace to RapidCheck.
#pragma once

#include <chrono>
#include <functional>

#include "model/contract/trace.hpp"
#include "properties/shrinking/simplifications.hpp"

namespace rc {
template <typename T>
class Shrinkable;
}

namespace jmemcheck {

inline constexpr std::chrono::milliseconds default_shrink_budget = std::chrono::seconds(20);

// The budget starts with the first shrink that is asked for. Once it is spent there are no more.
rc::Shrinkable<Trace> shrinkable_trace(Trace trace, std::chrono::milliseconds budget,
                                       shrinking::Amounts amounts = shrinking::Amounts::searched);

// The simplest trace found for which `still_fails` holds; that is the last one for which it did.
Trace shrink(Trace trace, std::chrono::milliseconds budget, const std::function<bool(const Trace&)>& still_fails,
             shrinking::Amounts amounts = shrinking::Amounts::searched);

}  // namespace jmemcheck
