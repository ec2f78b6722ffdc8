// Random traces for one target, drawn by RapidCheck.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/contract/trace.hpp"
#include "properties/generators/move.hpp"

namespace rc {
template <typename T>
class Gen;
}

namespace jmemcheck {

class TraceGenerator {
 public:
  // Uses the moves that the target allows and that serve one of the selected requirements.
  TraceGenerator(const TargetTraits& traits, std::span<const Requirement> selection);

  // Depends on its arguments and the constructor's alone, so any process can make any case of a run.
  Trace generate(std::uint64_t seed, std::uint64_t case_number) const;

  // For a RapidCheck property. Its values shrink.
  rc::Gen<Trace> gen() const;

 private:
  TargetTraits traits_;
  std::vector<const generators::Move*> moves_;
};

}  // namespace jmemcheck
