// Every operation is valid in every state, so a trace can be run without some kinds of them.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "model/contract/trace.hpp"

namespace jmemcheck::cli {

using OperationNames = std::set<std::string, std::less<>>;

OperationNames operations_in(const Trace& trace);
Trace without(const OperationNames& omitted, const Trace& trace);

}  // namespace jmemcheck::cli
