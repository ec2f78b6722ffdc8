#include "ci/cli/omission.hpp"

#include "properties/shrinking/simplifications.hpp"

namespace jmemcheck::cli {

OperationNames operations_in(const Trace& trace) {
  OperationNames names;
  for (const Operation& operation : trace.operations) {
    names.emplace(operation.info().name);
  }
  return names;
}

Trace without(const OperationNames& omitted, const Trace& trace) {
  return shrinking::filter_operations(
      trace, [&](std::size_t at) { return !omitted.contains(trace.operations[at].info().name); });
}

}  // namespace jmemcheck::cli
