#include "model/contract/trace.hpp"

namespace jmemcheck {

CapabilitySet Trace::needs() const {
  CapabilitySet all;
  const std::vector<OperationInfo>& table = operation_table();
  for (const Operation& operation : operations) {
    all.add(table[operation.code].needs);
  }
  for (const ScriptedClass& type : scripted) {
    if (type.has_default_method) {
      all.add(Capability::default_methods);
    }
  }
  return all;
}

}  // namespace jmemcheck
