#include "sut/targets/jvm/classes/literal_holder.hpp"

#include "sut/targets/jvm/bytecode/class_writer.hpp"

namespace jmemcheck::jvm {
namespace {

constexpr std::string_view placeholder = "the literal's text";

Bytes holder_class() {
  ClassWriter writer("Literal", "probe/LiteralHolder");
  writer.add_default_constructor();
  writer.add_self_registration({"probe/LiteralHolder", "newest", "Lprobe/LiteralHolder;"});
  Assembler code = writer.new_code(1, 1);
  code.push_constant(writer.pool().string(placeholder)).emit(Opcode::areturn);
  writer.add_method(access::public_, "literal", "()Ljava/lang/String;", code);
  return writer.finish();
}

}  // namespace

void attach_literal_holder(std::vector<Attachment>& attachments) {
  static const Bytes bytes = holder_class();
  // The probe writes the text's length too.
  const std::size_t text_start = bytes.find(placeholder);
  attachments.push_back({"before the literal", bytes.substr(0, text_start - 2), false});
  attachments.push_back({"after the literal", bytes.substr(text_start + placeholder.size()), false});
}

}  // namespace jmemcheck::jvm
