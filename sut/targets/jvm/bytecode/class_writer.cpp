#include "sut/targets/jvm/bytecode/class_writer.hpp"

namespace jmemcheck::jvm {

ClassWriter::ClassWriter(std::string name, std::string superclass, int flags)
    : name_(std::move(name)), superclass_(std::move(superclass)) {
  put(identity_, flags, 2);
  put(identity_, pool_.class_named(name_), 2);
  put(identity_, pool_.class_named(superclass_), 2);
}

void ClassWriter::add_interface(std::string_view name) {
  ++interfaces_.count;
  put(interfaces_.entries, pool_.class_named(name), 2);
}

void ClassWriter::add_field(int flags, std::string_view name, std::string_view descriptor,
                            std::optional<ConstantPool::Index> constant_value) {
  Bytes& bytes = begin_member(fields_, flags, name, descriptor, constant_value.has_value());
  if (constant_value) {
    Bytes index;
    put(index, *constant_value, 2);
    put_attribute(bytes, "ConstantValue", index);
  }
}

void ClassWriter::add_method(int flags, std::string_view name, std::string_view descriptor, const Assembler& code) {
  put_attribute(begin_member(methods_, flags, name, descriptor, true), "Code", code.finish());
}

void ClassWriter::add_method(int flags, std::string_view name, std::string_view descriptor) {
  begin_member(methods_, flags, name, descriptor, false);
}

void ClassWriter::add_default_constructor() {
  Assembler code = new_code(1, 1);
  code.emit(Opcode::aload_0).invoke(Opcode::invokespecial, {superclass_, "<init>", "()V"}).emit(Opcode::return_);
  add_method(access::public_, "<init>", "()V", code);
}

void ClassWriter::add_self_registration(const Member& field) {
  Assembler code = new_code(2, 0);
  code.with_class(Opcode::new_, name_).emit(Opcode::dup).invoke(Opcode::invokespecial, {name_, "<init>", "()V"});
  code.field(Opcode::putstatic, field).emit(Opcode::return_);
  add_method(access::static_, "<clinit>", "()V", code);
}

void ClassWriter::add_attribute(std::string_view name, std::string_view content) {
  ++attributes_.count;
  put_attribute(attributes_.entries, name, content);
}

Bytes& ClassWriter::begin_member(Table& table, int flags, std::string_view name, std::string_view descriptor,
                                 bool has_attribute) {
  ++table.count;
  put(table.entries, flags, 2);
  put(table.entries, pool_.utf8(name), 2);
  put(table.entries, pool_.utf8(descriptor), 2);
  put(table.entries, has_attribute ? 1 : 0, 2);
  return table.entries;
}

void ClassWriter::put_attribute(Bytes& bytes, std::string_view name, std::string_view content) {
  put(bytes, pool_.utf8(name), 2);
  put(bytes, content.size(), 4);
  bytes += content;
}

Bytes ClassWriter::finish() const {
  Bytes file;
  put(file, 0xcafebabe, 4);
  put(file, major_version_, 4);
  pool_.write_to(file);
  file += identity_;
  for (const Table* table : {&interfaces_, &fields_, &methods_, &attributes_}) {
    put_count(file, table->count, 2, "members of one sort");
    file += table->entries;
  }
  return file;
}

}  // namespace jmemcheck::jvm
