// Shares processes among cases, and makes a crash or a hang cost one case.
#pragma once

#include "sut/targets/jvm/driver/launcher.hpp"

namespace jmemcheck::jvm {

// A launcher, and what the handshake has found out about running cases on it.
struct Vm {
  Launcher launcher;
  // Runs first in every process, unobserved.
  Trace rehearsal;
  // Where garbage never goes, only a new process gives a case a fresh state, and none is made to force a collection.
  bool collects = true;
};

// As Target::execute.
void execute_cases(const Vm& vm, std::span<const Trace> traces, const Target::Receiver& receive);

}  // namespace jmemcheck::jvm
