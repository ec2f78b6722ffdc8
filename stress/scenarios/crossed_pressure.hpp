// Random operations of every area, run while one area is exhausted or nearly so. There is no end to these cases, so
// they are also the soak.
#pragma once

#include <span>

#include "properties/generators/trace_generator.hpp"

namespace jmemcheck::stress {

class CrossedPressure {
 public:
  CrossedPressure(const TargetTraits& traits, std::span<const Requirement> selection);

  Trace generate(std::uint64_t seed, std::uint64_t case_number) const;

 private:
  TargetTraits traits_;
  TraceGenerator generator_;
};

}  // namespace jmemcheck::stress
