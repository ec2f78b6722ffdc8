// The few choices that RapidCheck draws for one case, and their expansion into a trace of thousands of operations.
#pragma once

#include <cstdint>
#include <vector>

#include "model/contract/trace.hpp"
#include "properties/generators/move.hpp"

namespace jmemcheck::generators {

struct Recipe {
  struct Ingredient {
    const Move* move;
    // What the move's usual rate is multiplied by, in quarters.
    int quarters;
  };

  Settings settings;
  std::vector<Ingredient> mix;
  int slots = 0;
  int classes = 0;
  // Ordinary moves; the costly ones come on top.
  int steps = 0;
  std::uint64_t seed = 0;
};

// The same recipe and traits always give the same trace.
Trace expand(const Recipe& recipe, const TargetTraits& traits);

}  // namespace jmemcheck::generators
