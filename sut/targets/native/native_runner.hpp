// Runs traces on the native runtime. This folder is compiled twice: against the real runtime, and against the one with
// planted faults.
#pragma once

#include "jmem/runtime/config.hpp"
#include "model/contract/trace.hpp"
#include "sut/targets/in_process/observation_writer.hpp"

namespace jmemcheck::native {

void run_trace(const Trace& trace, const jmem::Config& preset, in_process::ObservationWriter& writer);

}  // namespace jmemcheck::native
