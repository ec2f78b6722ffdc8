// The runtime with planted faults lives in a loadable module, so that none of it is in the program or in the library
// that users embed. It is also the one that can use handles. This is all that the module exports.
#pragma once

#include <span>
#include <string_view>

#include "model/contract/trace.hpp"
#include "sut/targets/in_process/observation_writer.hpp"

namespace jmemcheck {

struct PlantedFault {
  std::string_view name;
  // The id of the requirement that should catch it.
  std::string_view requirement;
  std::string_view description;
};

// The module's jmem::Config is another type than the program's, so these stand in for it.
struct ModuleOptions {
  // Empty for none.
  std::string_view fault_name;
  bool use_free_lists = false;
  bool use_handles = false;
};

struct PlantedFaultModule {
  static constexpr const char* symbol = "jmemcheck_planted_faults";

  std::span<const PlantedFault> faults;
  void (*run_trace)(const Trace& trace, const ModuleOptions& options, in_process::ObservationWriter& writer);
};

}  // namespace jmemcheck
