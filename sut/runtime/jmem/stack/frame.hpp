// One activation of a method, in place on its stack.
//
//                                              top_
//   | Frame | locals | held monitors | operands | unused operands | native_frame_bytes, if native |
//
// Every slot below top_ says what it holds, which makes the references among them precise roots. As in verified code,
// indices and depths are the caller's duty. Checked builds assert them.
// Threading: owner only, and the collector while the owner is stopped.
#pragma once

#include <cstddef>
#include <span>

#include "jmem/stack/method.hpp"

namespace jmem {

// One local variable or one unit of operand depth. A long or a double has its low half and its type in the first of
// two slots, and its high half in the second, whose type is kNone.
struct StackSlot {
  Ref bits;
  ValueType type;
};

class Frame {
 public:
  static std::size_t size_bytes(const Method& method) {
    const std::size_t slots = std::size_t{method.max_locals} + method.max_monitors + method.max_stack;
    return sizeof(Frame) + slots * sizeof(StackSlot) + (method.is_native() ? method.native_frame_bytes : 0);
  }

  const Method& method() const { return *method_; }
  // Null for the oldest frame.
  const Frame* caller() const { return caller_; }
  // The caller's pc at the call. The caller resumes after it.
  Pc return_address() const { return return_address_; }
  // In a handler: the runtime's error that was caught, or kThrown for the object on the operand stack.
  Error caught() const { return caught_; }

  // Of type kNone if nothing was stored, or if a later store took part of its place.
  Value local(std::size_t index) const {
    JMEM_DCHECK(index < method_->max_locals, "{} has no local {}", method_->name, index);
    return read(locals() + index);
  }
  void set_local(std::size_t index, Value value) {
    JMEM_DCHECK(index + slots_of(value.type) <= method_->max_locals, "{} has no local {}", method_->name, index);
    StackSlot* const slot = locals() + index;
    if (index > 0 && slots_of(slot[-1].type) == 2) slot[-1].type = ValueType::kNone;
    write(slot, value);
  }

  // In slots.
  std::size_t operand_depth() const { return top_ - operands(); }
  void push(Value value) {
    JMEM_DCHECK(value.type != ValueType::kNone && operand_depth() + slots_of(value.type) <= method_->max_stack,
                "{} pushed nothing, or past its max_stack of {}", method_->name, method_->max_stack);
    top_ = write(top_, value);
  }
  Value pop() {
    JMEM_DCHECK(operand_depth() > 0, "{} popped an empty operand stack", method_->name);
    top_ -= top_[-1].type == ValueType::kNone ? 2 : 1;
    return read(top_);
  }

  std::size_t monitors_held() const { return monitors_held_; }

 private:
  friend class JvmStack;
  friend class NativeFrame;

  Frame(const Method& method, Frame* caller, Pc return_address)
      : method_(&method), caller_(caller), top_(operands()), return_address_(return_address) {}

  static Value read(const StackSlot* slot) {
    const std::uint64_t high = slots_of(slot->type) == 2 ? word_index(slot[1].bits) : 0;
    return {high << 32 | word_index(slot->bits), slot->type};
  }
  // Returns the slot after the value.
  static StackSlot* write(StackSlot* slot, Value value) {
    *slot++ = {ref_at(value.bits), value.type};
    if (slots_of(value.type) == 2) *slot++ = {ref_at(value.bits >> 32), ValueType::kNone};
    return slot;
  }

  StackSlot* locals() const { return reinterpret_cast<StackSlot*>(const_cast<Frame*>(this) + 1); }
  StackSlot* monitors() const { return locals() + method_->max_locals; }
  StackSlot* operands() const { return monitors() + method_->max_monitors; }

  const Method* method_;
  Frame* caller_;
  StackSlot* top_;
  Pc return_address_;
  std::uint16_t monitors_held_ = 0;
  Error caught_ = Error::kNone;
};

static_assert(sizeof(Frame) == 32 && sizeof(StackSlot) == 8);

}  // namespace jmem
