// One step of a trace.
//
// Each kind of operation is a struct of operands with a `name` and the capabilities that it `needs`, declared in
// operations/. A trace stores them all as `Operation`, so that code which serves one memory area depends on the
// operations of that area alone.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "model/contract/capabilities.hpp"
#include "model/contract/operands.hpp"

namespace jmemcheck {

// A position in operation_table(). Codes may change between builds; stored traces use names.
using OpCode = std::uint32_t;

inline constexpr std::size_t max_operands = 6;

struct OperationInfo {
  std::string_view name;
  CapabilitySet needs;
  bool has_body;
  std::vector<OperandInfo> operands;
};

template <class... Ops>
struct OperationList {};

const std::vector<OperationInfo>& operation_table();

// Throws std::out_of_range for a name that is not in the table.
OpCode code_named(std::string_view name);

template <class Op>
OpCode code_of() {
  static const OpCode code = code_named(Op::name);
  return code;
}

struct Operation {
  template <class Op>
  static Operation of(const Op& op) {
    Operation operation;
    operation.assign(op);
    return operation;
  }

  // Requires that this one is as it was constructed.
  template <class Op>
  void assign(const Op& op) {
    static_assert(std::is_trivially_copyable_v<Op> && sizeof(Op) <= sizeof(operands));
    code = code_of<Op>();
    if constexpr (!std::is_empty_v<Op>) {
      std::memcpy(operands.data(), &op, sizeof op);
    }
  }

  template <class Op>
  bool is() const {
    return code == code_of<Op>();
  }

  // Requires is<Op>().
  template <class Op>
  Op as() const {
    Op op;
    if constexpr (!std::is_empty_v<Op>) {
      std::memcpy(static_cast<void*>(&op), operands.data(), sizeof op);
    }
    return op;
  }

  const OperationInfo& info() const { return operation_table()[code]; }

  // The operations nested in this one. Requires that it lies in its trace, where they follow it directly.
  std::span<const Operation> body() const { return {this + 1, body_size}; }

  bool operator==(const Operation&) const = default;

  OpCode code = 0;
  // How many operations the body holds, those of inner bodies included.
  std::uint32_t body_size = 0;
  std::array<std::int64_t, max_operands> operands{};
};

// Calls `visit` on each operation of the block that is not inside another's body.
template <class Visit>
void for_each_outermost(std::span<const Operation> block, Visit visit) {
  for (std::size_t i = 0; i < block.size(); i += 1 + block[i].body_size) {
    visit(block[i]);
  }
}

// The position just past the step, or past the outermost body that holds it. At most the block's size.
inline std::size_t end_of_outermost(std::span<const Operation> block, std::size_t step) {
  std::size_t end = 0;
  while (end <= step && end < block.size()) {
    end += 1 + block[end].body_size;
  }
  return end;
}

}  // namespace jmemcheck
