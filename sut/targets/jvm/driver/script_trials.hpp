// The trials (trials.hpp) of the operations on scripted classes.
#pragma once

#include "model/contract/trace.hpp"

namespace jmemcheck::jvm {

// This one is rehearsed.
void try_initialisation(Trace& trace);

// These are not. Serialisation would cost every process tens of milliseconds, and no full heap is to meet it.
void try_default_methods(Trace& trace);
void try_serialisation(Trace& trace);

}  // namespace jmemcheck::jvm
