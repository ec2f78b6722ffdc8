#include "sut/targets/jvm/bytecode/assembler.hpp"

#include <stdexcept>
#include <utility>

namespace jmemcheck::jvm {

Assembler& Assembler::emit(Opcode opcode) {
  code_ += static_cast<char>(opcode);
  return *this;
}

Assembler& Assembler::emit(Opcode opcode, std::uint64_t operands, int operand_bytes) {
  emit(opcode);
  put(code_, operands, operand_bytes);
  return *this;
}

Assembler& Assembler::push_int(std::int32_t value) {
  if (value >= -1 && value <= 5) {
    return emit(static_cast<Opcode>(static_cast<int>(Opcode::iconst_0) + value));
  }
  return std::in_range<std::int16_t>(value) ? emit(Opcode::sipush, value, 2) : push_constant(pool_.integer(value));
}

Assembler& Assembler::push_long(std::int64_t value) { return emit(Opcode::ldc2_w, pool_.long_int(value), 2); }

Assembler& Assembler::push_constant(ConstantPool::Index index) {
  return index <= UINT8_MAX ? emit(Opcode::ldc, index, 1) : emit(Opcode::ldc_w, index, 2);
}

Assembler& Assembler::local(Opcode opcode, int index) {
  return index <= UINT8_MAX ? emit(opcode, index, 1) : emit(Opcode::wide).emit(opcode, index, 2);
}

Assembler& Assembler::increment(int index, std::int16_t amount) {
  const bool is_wide = index > UINT8_MAX || !std::in_range<std::int8_t>(amount);
  if (is_wide) {
    emit(Opcode::wide);
  }
  emit(Opcode::iinc, index, is_wide ? 2 : 1);
  put(code_, amount, is_wide ? 2 : 1);
  return *this;
}

Assembler& Assembler::with_class(Opcode opcode, std::string_view name) {
  return emit(opcode, pool_.class_named(name), 2);
}

Assembler& Assembler::multianewarray(std::string_view descriptor, int rank) {
  return emit(Opcode::multianewarray, pool_.class_named(descriptor) << 8 | rank, 3);
}

Assembler& Assembler::field(Opcode opcode, const Member& member) { return emit(opcode, pool_.field(member), 2); }

Assembler& Assembler::invoke(Opcode opcode, const Member& member) { return emit(opcode, pool_.method(member), 2); }

Assembler& Assembler::invoke_interface(const Member& member, int argument_slots) {
  return emit(Opcode::invokeinterface, std::uint64_t{pool_.interface_method(member)} << 16 | argument_slots << 8, 4);
}

Label Assembler::new_label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

Assembler& Assembler::bind(Label label) {
  labels_.at(static_cast<std::size_t>(label)) = position();
  return *this;
}

Assembler& Assembler::jump(Opcode opcode, Label target) {
  emit(opcode);
  put_offset(position() - 1, opcode == Opcode::goto_w || opcode == Opcode::jsr_w ? 4 : 2, target);
  return *this;
}

Assembler& Assembler::switch_over(std::span<const int> keys, const std::function<void(int key)>& emit_case) {
  if (keys.empty()) {
    return emit(Opcode::pop);
  }
  const Label otherwise = new_label();
  std::vector<Label> cases;
  const std::size_t instruction = position();
  const bool is_dense = std::int64_t{keys.back()} - keys.front() < 4 * std::ssize(keys) + 8;
  emit(is_dense ? Opcode::tableswitch : Opcode::lookupswitch);
  code_.resize((code_.size() + 3) / 4 * 4);
  put_offset(instruction, 4, otherwise);
  if (is_dense) {
    put(code_, keys.front(), 4);
    put(code_, keys.back(), 4);
  } else {
    put(code_, keys.size(), 4);
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!is_dense) {
      put(code_, keys[i], 4);
    } else if (i > 0) {
      for (int skipped = keys[i - 1] + 1; skipped < keys[i]; ++skipped) {
        put_offset(instruction, 4, otherwise);
      }
    }
    put_offset(instruction, 4, cases.emplace_back(new_label()));
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    bind(cases[i]);
    emit_case(keys[i]);
  }
  return bind(otherwise);
}

Assembler& Assembler::handle(Label from, Label to, Label handler, std::optional<std::string_view> caught_class) {
  handlers_.push_back({from, to, handler, caught_class ? pool_.class_named(*caught_class) : ConstantPool::Index{0}});
  return *this;
}

Assembler& Assembler::line(std::uint16_t number) {
  put(lines_, position() << 16 | number, 4);
  return *this;
}

void Assembler::put_offset(std::size_t instruction, int operand_bytes, Label target) {
  jumps_.push_back({instruction, position(), operand_bytes, target});
  put(code_, 0, operand_bytes);
}

std::size_t Assembler::position_of(Label label) const {
  const std::optional<std::size_t>& place = labels_.at(static_cast<std::size_t>(label));
  if (!place) {
    throw std::logic_error("a label is used but never bound");
  }
  return *place;
}

Bytes Assembler::finish() const {
  Bytes attribute;
  put_count(attribute, max_stack_, 2, "operand slots in one frame");
  put_count(attribute, max_locals_, 2, "local slots in one frame");
  put(attribute, 0, 2);  // the length has four bytes, but must fit in two
  put_count(attribute, code_.size(), 2, "bytes of code in one method");
  const std::size_t code_start = attribute.size();
  attribute += code_;
  for (const Jump& jump : jumps_) {
    const auto distance = static_cast<std::int64_t>(position_of(jump.target) - jump.instruction);
    if (jump.operand_bytes == 2 && !std::in_range<std::int16_t>(distance)) {
      throw std::length_error("a branch of " + std::to_string(distance) + " bytes needs goto_w");
    }
    Bytes offset;
    put(offset, distance, jump.operand_bytes);
    offset.copy(&attribute[code_start + jump.operand], offset.size());
  }
  put_count(attribute, handlers_.size(), 2, "handlers in one method");
  for (const Handler& handler : handlers_) {
    for (const Label label : {handler.from, handler.to, handler.code}) {
      put(attribute, position_of(label), 2);
    }
    put(attribute, handler.caught_class, 2);
  }
  put(attribute, lines_.empty() ? 0 : 1, 2);
  if (!lines_.empty()) {
    put(attribute, pool_.utf8("LineNumberTable"), 2);
    put(attribute, lines_.size() + 2, 4);
    put_count(attribute, lines_.size() / 4, 2, "lines in one method");
    attribute += lines_;
  }
  return attribute;
}

}  // namespace jmemcheck::jvm
