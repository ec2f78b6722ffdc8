#include "model/contract/operation.hpp"

#include <stdexcept>
#include <string>
#include <utility>

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/classes.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/finalisation.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/initialisation.hpp"
#include "model/contract/operations/measures.hpp"
#include "model/contract/operations/metadata.hpp"
#include "model/contract/operations/monitors.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/contract/operations/references.hpp"
#include "model/contract/operations/strings.hpp"
#include "model/contract/operations/threads.hpp"
#include "model/contract/operations/white_box.hpp"

namespace jmemcheck {
namespace {

// Stands in for each member while an operation is initialised, and so learns the members' types in order.
struct OperandRecorder {
  template <class Operand>
    requires requires { Operand::info; }
  operator Operand() const {
    operands->push_back(Operand::info);
    return {};
  }
  std::vector<OperandInfo>* operands;
};

template <class Op>
concept HasBody = Op::has_body;

template <class Op>
OperationInfo describe() {
  constexpr std::size_t operand_bytes = 8;
  OperationInfo info{Op::name, Op::needs, HasBody<Op>, {}};
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    static_cast<void>(Op{(static_cast<void>(I), OperandRecorder{&info.operands})...});
  }(std::make_index_sequence<(std::is_empty_v<Op> ? 0 : sizeof(Op)) / operand_bytes>{});
  return info;
}

template <class... Ops>
void append(std::vector<OperationInfo>& table, OperationList<Ops...> /*list*/) {
  (table.push_back(describe<Ops>()), ...);
}

}  // namespace

const std::vector<OperationInfo>& operation_table() {
  static const std::vector<OperationInfo> table = [] {
    std::vector<OperationInfo> all;
    append(all, op::ControlOperations{});
    append(all, op::ObjectOperations{});
    append(all, op::ArrayOperations{});
    append(all, op::HeapOperations{});
    append(all, op::DirectOperations{});
    append(all, op::StringOperations{});
    append(all, op::MeasureOperations{});
    append(all, op::WhiteBoxOperations{});
    append(all, op::FrameOperations{});
    append(all, op::EscapeOperations{});
    append(all, op::ReferenceOperations{});
    append(all, op::FinalisationOperations{});
    append(all, op::InitialisationOperations{});
    append(all, op::ThreadOperations{});
    append(all, op::MonitorOperations{});
    append(all, op::ClassOperations{});
    append(all, op::MetadataOperations{});
    return all;
  }();
  return table;
}

OpCode code_named(std::string_view name) {
  const auto& table = operation_table();
  for (OpCode code = 0; code < table.size(); ++code) {
    if (table[code].name == name) {
      return code;
    }
  }
  throw std::out_of_range("no operation is named " + std::string(name));
}

}  // namespace jmemcheck
