#include "model/contract/trace.hpp"

namespace jmemcheck {

CapabilitySet Trace::needs() const {
  CapabilitySet all;
  for (const Operation& operation : operations) {
    all.add(operation.info().needs);
  }
  return all;
}

}  // namespace jmemcheck
