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
  // HotSpot is known to recover from exhaustion and to die seldom. Any other VM gets a new process after an
  // OutOfMemoryError, whose damage would show in the wrong case, and writes each record at once.
  bool is_hotspot = false;
  // The smallest heap in which it has been started.
  Settings least;
};

// What stands in for the trace on a VM that does not collect.
Trace with_collections_on_request(Trace trace);

// With the further flags that the trace's operations need.
Launcher launcher_for(const Vm& vm, const Trace& trace);

// As Target::execute.
void execute_cases(const Vm& vm, std::span<const Trace> traces, const Target::Receiver& receive);

}  // namespace jmemcheck::jvm
