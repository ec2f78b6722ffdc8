// The runtime with planted faults lives in a loadable module, so that none of it is in the program or in the library
// that users embed. This is all that the module exports.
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

struct PlantedFaultModule {
  static constexpr const char* symbol = "jmemcheck_planted_faults";

  std::span<const PlantedFault> faults;
  void (*run_trace)(const Trace& trace, const PlantedFault& fault, in_process::ObservationWriter& writer);
};

}  // namespace jmemcheck
