#include "model/oracle/rules/stack_use.hpp"

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/oracle/rules/allocation.hpp"

namespace jmemcheck::model {
namespace {

// No VM that has been measured takes more.
constexpr std::int64_t most_value_bytes = 32;
constexpr std::int64_t most_native_frame_bytes = 16 * kib;
constexpr std::int64_t least_default_stack_bytes = 256 * kib;
// HotSpot keeps three quarters of its smallest stack for itself.
constexpr std::int64_t usable_fraction = 8;

std::int64_t most_stack_bytes(const Operation& operation) {
  if (operation.is<op::Call>()) {
    const auto call = operation.as<op::Call>();
    // The arguments of the next frame are operands first.
    return call.frames.value * (most_frame_bytes + most_value_bytes * (2 * call.locals.value + call.operands.value));
  }
  if (operation.is<op::Escape>() || operation.is<op::DiscardArray>()) {
    return most_frame_bytes;
  }
  return operation.is<op::CallNative>() ? most_native_frame_bytes : 0;
}

}  // namespace

bool stack_may_be_full(const Judge& judge, const Operation& operation) {
  if (operation.is<op::Recurse>()) {
    return true;
  }
  std::int64_t bytes = most_stack_bytes(operation);
  bool is_size_known = true;
  for (const Operation* outer : judge.enclosing()) {
    if (outer->is<op::Recurse>()) {
      return true;
    }
    const std::int64_t own_bytes = most_stack_bytes(*outer);
    bytes += own_bytes;
    // Another area's operation may run its body on a thread with the smallest of stacks.
    is_size_known &= own_bytes > 0 || outer->is<op::Repeat>();
  }
  const std::int64_t stack_bytes = judge.state().settings.get(Setting::stack_size).value_or(least_default_stack_bytes);
  return bytes > (is_size_known ? stack_bytes / usable_fraction : 0);
}

bool judge_entry(Judge& judge, const Operation& operation) {
  judge.observe(operation);
  return judge_request(judge, {});
}

}  // namespace jmemcheck::model
