// A move adds one operation, or one short scenario, to a trace. Each case uses its own random part of the moves at its
// own rates, which reaches states that an even mix never does and keeps one broken feature from ending every case.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/contract/requirement.hpp"

namespace jmemcheck::generators {

class TraceBuilder;

struct Move {
  std::string_view name;
  // Emits nothing where the state does not suit it.
  void (*emit)(TraceBuilder&);

  // One of these is set. An ordinary move has a share of the steps. A costly one is made so many times in an average
  // case, whatever its length.
  int share = 0;
  double per_case = 0;
  // Is made in the first case of each configuration and in no other, whatever the case's own rates are.
  bool opens_configuration = false;
  // If set, it is made in one of every so many cases, likewise: for a move so rare that chance would let a run miss it.
  std::uint64_t period = 0;

  CapabilitySet needs;
  // A run that selects none of these leaves the move out. Empty for a move that serves all.
  std::vector<Requirement> serves;
};

std::span<const Move> all_moves();

}  // namespace jmemcheck::generators
