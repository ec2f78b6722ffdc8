// The code of one method (JVMS 4.7.3). It is written as given and not verified, so it may be wrong on purpose.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sut/targets/jvm/bytecode/constant_pool.hpp"
#include "sut/targets/jvm/bytecode/opcode.hpp"

namespace jmemcheck::jvm {

enum class Label : std::uint32_t {};

class Assembler {
 public:
  Assembler(ConstantPool& pool, int max_stack, int max_locals)
      : pool_(pool), max_stack_(max_stack), max_locals_(max_locals) {}

  // An instruction without operands, and any other that has no function of its own.
  Assembler& emit(Opcode opcode);
  Assembler& emit(Opcode opcode, std::uint64_t operands, int operand_bytes);

  Assembler& push_int(std::int32_t value);
  Assembler& push_long(std::int64_t value);
  // A string, class, int or float constant.
  Assembler& push_constant(ConstantPool::Index index);

  // A load, a store or ret. It is made wide where the index needs that, as is increment().
  Assembler& local(Opcode opcode, int index);
  Assembler& increment(int index, std::int16_t amount);

  // new, anewarray, checkcast or instanceof.
  Assembler& with_class(Opcode opcode, std::string_view name);
  Assembler& multianewarray(std::string_view descriptor, int rank);
  Assembler& field(Opcode opcode, const Member& member);
  // invokevirtual, invokespecial or invokestatic.
  Assembler& invoke(Opcode opcode, const Member& member);
  // `argument_slots` counts the receiver.
  Assembler& invoke_interface(const Member& member, int argument_slots);

  Label new_label();
  Assembler& bind(Label label);
  // Any branch, goto or jsr.
  Assembler& jump(Opcode opcode, Label target);
  // A switch over the int on the stack, followed by the code that `emit_case` writes for each of the rising keys.
  // Any other key goes on after the last case.
  Assembler& switch_over(std::span<const int> keys, const std::function<void(int key)>& emit_case);

  // Appends to the exception table. Without a class it catches everything, as `finally` does.
  Assembler& handle(Label from, Label to, Label handler, std::optional<std::string_view> caught_class = {});
  // The line of the instructions from here on, which lets a stack trace show the pc.
  Assembler& line(std::uint16_t number);

  std::size_t position() const { return code_.size(); }

  // The content of the Code attribute. Throws std::logic_error for an unbound label or a limit of the format.
  Bytes finish() const;

 private:
  struct Jump {
    std::size_t instruction;
    std::size_t operand;
    int operand_bytes;
    Label target;
  };
  struct Handler {
    Label from;
    Label to;
    Label code;
    ConstantPool::Index caught_class;
  };

  void put_offset(std::size_t instruction, int operand_bytes, Label target);
  std::size_t position_of(Label label) const;

  ConstantPool& pool_;
  int max_stack_;
  int max_locals_;
  Bytes code_;
  Bytes lines_;
  std::vector<std::optional<std::size_t>> labels_;
  std::vector<Jump> jumps_;
  std::vector<Handler> handlers_;
};

}  // namespace jmemcheck::jvm
