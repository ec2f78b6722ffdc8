#include "sut/targets/planted_faults/module.hpp"

#include <vector>

#include "sut/targets/native/native_runner.hpp"

namespace jmemcheck {
namespace {

void run_with_fault(const Trace& trace, const PlantedFault& fault, in_process::ObservationWriter& writer) {
  jmem::Config config;
  config.planted_fault = jmem::find_planted_fault(fault.name)->fault;
  // The suite must find the damage, not the runtime's own verifier.
  config.verify_after_collection = false;
  native::run_trace(trace, config, writer);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const PlantedFaultModule* jmemcheck_planted_faults() {
  static const std::vector<PlantedFault> faults = [] {
    std::vector<PlantedFault> all;
    for (const jmem::PlantedFault& fault : jmem::planted_faults()) {
      all.push_back({fault.name, fault.requirement, fault.description});
    }
    return all;
  }();
  static const PlantedFaultModule module{faults, &run_with_fault};
  return &module;
}

}  // namespace jmemcheck
