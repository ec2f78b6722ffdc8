#include "jmem/faults/planted_faults.hpp"

#ifdef JMEM_PLANTED_FAULTS

namespace jmem {

std::span<const PlantedFault> planted_faults() {
#define JMEM_FAULT_ROW(enumerator, ...) {Fault::enumerator, __VA_ARGS__},
  static constexpr PlantedFault kFaults[] = {JMEM_FAULT_TABLE(JMEM_FAULT_ROW)};
#undef JMEM_FAULT_ROW
  return kFaults;
}

const PlantedFault* find_planted_fault(std::string_view name) {
  for (const PlantedFault& fault : planted_faults()) {
    if (fault.name == name) return &fault;
  }
  return nullptr;
}

}  // namespace jmem

#endif
