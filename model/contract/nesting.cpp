#include "model/contract/nesting.hpp"

#include <algorithm>

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/monitors.hpp"
#include "model/contract/operations/objects.hpp"

namespace jmemcheck {
namespace {

template <class... Ops>
bool is_among(OpCode code, OperationList<Ops...> /*list*/) {
  return ((code == code_of<Ops>()) || ...);
}

bool is_thread_confined(OpCode code) {
  using Others = OperationList<op::Descend, op::DescendToOverflow, op::Synchronized, op::Wait, op::Notify>;
  return is_among(code, op::ControlOperations{}) || is_among(code, op::ObjectOperations{}) ||
         is_among(code, op::ArrayOperations{}) || is_among(code, op::HeapOperations{}) || is_among(code, Others{});
}

}  // namespace

std::optional<std::string> nesting_fault(std::span<const OpCode> enclosing, OpCode inner) {
  if (std::ranges::count(enclosing, code_of<op::Fork>()) > 0 && !is_thread_confined(inner)) {
    return std::string(operation_table()[inner].name) +
           " cannot be inside a fork, because it uses what other threads share; on_thread takes any operation";
  }
  const auto lock = std::ranges::find(enclosing, code_of<op::Synchronized>());
  if (inner == code_of<op::Synchronized>() && std::count(lock, enclosing.end(), code_of<op::OnThread>()) > 0) {
    return "synchronized could deadlock here: it is on a thread for which the owner of another monitor waits";
  }
  return std::nullopt;
}

}  // namespace jmemcheck
