// What a native method sees of its frame: arguments and local handles. Both are roots until the method returns.
// Threading: owner only.
#pragma once

#include <cstdint>

#include "jmem/stack/frame.hpp"

namespace jmem {

enum class LocalHandle : std::uint16_t {};

class NativeFrame {
 public:
  explicit NativeFrame(Frame& frame) : frame_(frame) {}

  const Method& method() const { return frame_.method(); }
  // `index` counts slots.
  Value argument(std::size_t index) const { return frame_.local(index); }

  // kLocalHandles if the method's max_stack handles are all in use.
  Result<LocalHandle> new_local(Ref object) {
    StackSlot* slot = frame_.top_;
    if (newest_deleted_ != kNoHandle) {
      slot = frame_.operands() + newest_deleted_;
      newest_deleted_ = word_index(slot->bits);
    } else if (frame_.operand_depth() < method().max_stack) {
      ++frame_.top_;
    } else {
      return Error::kLocalHandles;
    }
    *slot = {object, ValueType::kReference};
    return static_cast<LocalHandle>(slot - frame_.operands());
  }

  Ref get(LocalHandle handle) const { return slot_of(handle).bits; }

  void delete_local(LocalHandle handle) {
    slot_of(handle) = {ref_at(newest_deleted_), ValueType::kInt};
    newest_deleted_ = static_cast<std::size_t>(handle);
  }

 private:
  static constexpr std::size_t kNoHandle = 0xffff;

  StackSlot& slot_of(LocalHandle handle) const {
    const auto index = static_cast<std::size_t>(handle);
    JMEM_DCHECK(index < frame_.operand_depth() && frame_.operands()[index].type == ValueType::kReference,
                "local handle {} of {} is not in use", index, method().name);
    return frame_.operands()[index];
  }

  Frame& frame_;
  // The slots of deleted handles form a list of ints.
  std::size_t newest_deleted_ = kNoHandle;
};

}  // namespace jmem
