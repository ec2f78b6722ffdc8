// Simplifications of a trace's classes.
#pragma once

#include <span>

#include "properties/shrinking/simplifications.hpp"

namespace jmemcheck::shrinking {

std::vector<Simplification> declaration_simplifications();

// Calls `visit(kind, operand)` for each operand, which it may change.
template <class Visit>
void for_each_operand(std::span<Operation> operations, Visit visit) {
  for (Operation& operation : operations) {
    const auto& operands = operation.info().operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      visit(operands[i].kind, operation.operands[i]);
    }
  }
}

}  // namespace jmemcheck::shrinking
