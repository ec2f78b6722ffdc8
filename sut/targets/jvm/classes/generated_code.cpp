#include "sut/targets/jvm/classes/generated_code.hpp"

#include <set>

namespace jmemcheck::jvm {

using enum Opcode;

void attach_generated_code(const Trace& trace, std::vector<Attachment>& attachments) {
  GeneratedClasses classes(attachments);
  std::set<std::pair<OpCode, std::array<std::int64_t, max_operands>>> written;
  Bytes table;
  for (const Operation& operation : trace.operations) {
    const bool has_code = operation.is<op::Call>() || operation.is<op::Recurse>() || operation.is<op::Escape>() ||
                          operation.is<op::DiscardArray>();
    if (!has_code || !written.emplace(operation.code, operation.operands).second) {
      continue;
    }
    const int earlier = classes.count();
    if (operation.is<op::Call>()) {
      write_classes(operation.as<op::Call>(), classes);
    } else if (operation.is<op::Recurse>()) {
      write_classes(operation.as<op::Recurse>(), classes);
    } else if (operation.is<op::Escape>()) {
      write_classes(operation.as<op::Escape>(), trace, classes);
    } else {
      write_classes(operation.as<op::DiscardArray>(), classes);
    }
    put(table, operation.code, 4);
    for (const std::int64_t operand : operation.operands) {
      put(table, operand, 4);
    }
    put(table, classes.count() - earlier, 4);
  }
  if (!table.empty()) {
    attachments.push_back({"generated code", table, false});
  }
}

void increment_field(Assembler& code, int local, const Member& field) {
  code.local(aload, local).emit(Opcode::dup).field(getfield, field).emit(iconst_1).emit(iadd).field(putfield, field);
}

void emit_synchronized(Assembler& code, int local, const std::function<void()>& emit_block) {
  const Label held = code.new_label();
  const Label released = code.new_label();
  const Label abrupt = code.new_label();
  const Label after = code.new_label();
  code.local(aload, local).emit(monitorenter).bind(held);
  emit_block();
  code.local(aload, local).emit(monitorexit).bind(released).jump(goto_, after);
  code.bind(abrupt).local(aload, local).emit(monitorexit).emit(athrow);
  code.handle(held, released, abrupt).bind(after);
}

}  // namespace jmemcheck::jvm
