// The methods that op::Call stands for. A plan is a program: it says what each method does, not what comes of it.
//
//   fill the locals, push the operands, push the next method's arguments
//   sites 0 to 2:  the call at call_site, instructions without effect at the others
//   observe 0, the result if there is one, the operands from the top, the locals, the class's constant
//   observe return_marker, after returning to the address in return_address_local, if there is one
//   sites 3 to 5:  the throw, if there is one, at throw_site
//   return the result
//
//   a handler:     observe its mark, the kind of the throwable, the locals, the class's constant; then throw or return
//
// A primitive is observed as its word. A reference is observed as usual and stored into the slot that it came from;
// unless it is null, the object's cells follow, as from an op::Inspect of one object.
#pragma once

#include <optional>
#include <vector>

#include "model/contract/operations/frames.hpp"

namespace jmemcheck {

// The classes of throwable. `derived` extends `base`.
enum class Thrown : std::uint8_t { base, derived, unrelated };
inline constexpr int thrown_count = 3;

struct PlannedValue {
  int slots() const { return kind == Kind::long_int || kind == Kind::double_ ? 2 : 1; }

  // int, long, float, double or reference.
  Kind kind;
  // A primitive's value, or the slot that a reference comes from.
  Word bits = 0;
  Slot slot{};
  // Of a local: its index.
  int index = 0;
};

struct PlannedHandler {
  // 100 times one more than the number of the frame, plus the row in its table.
  int mark;
  // It covers the sites from `from` up to but not including `to`, and what lies between them.
  int from;
  int to;
  // Everything, if absent.
  std::optional<Thrown> catches;
  std::optional<Thrown> throws;
};

struct FramePlan {
  static constexpr int sites = 6;
  static constexpr int first_throw_site = 3;
  static constexpr Word return_marker = 0x2e7;

  // Locals below this are not observed: the receiver if there is one, then a reference for the target's own use.
  int first_local() const { return has_receiver ? 2 : 1; }
  // The slots of the pending operands and of the arguments that are observed.
  int operand_slots() const;
  int argument_slots() const;

  bool has_receiver = false;
  // The first `arguments` of them come from the caller.
  std::vector<PlannedValue> locals;
  std::size_t arguments = 0;
  // Only in a method without handlers.
  std::optional<int> return_address_local;
  int max_locals = 0;
  std::vector<PlannedValue> operands;

  // How many pcs go unused at the start of the method.
  int padding = 0;
  int call_site = 0;
  // The line of the call. The instructions beside it have the lines before and after.
  int line = 0;
  // It has the same index in every class's constant pool.
  std::int32_t constant = 0;

  std::optional<Thrown> throws;
  int throw_site = 0;
  std::optional<PlannedValue> result;
  std::vector<PlannedHandler> handlers;
};

// The oldest frame first. It has no receiver, arguments or result. Lowering a count keeps the values that remain.
std::vector<FramePlan> plan_call(const op::Call& call);

}  // namespace jmemcheck
