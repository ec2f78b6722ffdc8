// Judges a trace once more, to tell how it went and what exactly the model holds against it.
#pragma once

#include "model/contract/failure.hpp"
#include "model/contract/trace.hpp"
#include "model/oracle/judgement.hpp"

namespace jmemcheck::model {

// Every record that the model judges, with every value that it fixes.
Transcript transcribe(const Trace& trace, const TargetTraits& traits, std::span<const Word> observations);

// Requires that judging the observations gave the violation. The result refers to the first three arguments.
Failure explain(const Trace& trace, const TargetTraits& traits, std::span<const Word> observations,
                const Violation& violation);

}  // namespace jmemcheck::model
