#include "sut/targets/planted_faults/module.hpp"

#include <vector>

#include "jmem/support/reservation_pool.hpp"
#include "sut/targets/native/native_runner.hpp"

namespace jmemcheck {
namespace {

void run_with_options(const Trace& trace, const ModuleOptions& options, in_process::ObservationWriter& writer) {
  jmem::Config config{.use_free_lists = options.use_free_lists, .use_handles = options.use_handles};
  // A planted fault writes where it should not, and later cases must not meet that.
  static jmem::ReservationPool pool;
  if (options.fault_name.empty()) {
    config.reservation_pool = &pool;
  } else {
    config.planted_fault = jmem::find_planted_fault(options.fault_name)->fault;
  }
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
  static const PlantedFaultModule module{faults, &run_with_options};
  return &module;
}

}  // namespace jmemcheck
