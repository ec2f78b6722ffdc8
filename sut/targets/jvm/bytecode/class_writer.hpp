// Writes a class file (JVMS 4.1) of version 49, the last that needs no stack maps.
#pragma once

#include "sut/targets/jvm/bytecode/assembler.hpp"

namespace jmemcheck::jvm {

namespace access {
inline constexpr int public_ = 0x1;
inline constexpr int private_ = 0x2;
inline constexpr int protected_ = 0x4;
inline constexpr int static_ = 0x8;
inline constexpr int final_ = 0x10;
inline constexpr int super = 0x20;
inline constexpr int synchronized = 0x20;
inline constexpr int volatile_ = 0x40;
inline constexpr int transient = 0x80;
inline constexpr int native = 0x100;
inline constexpr int interface = 0x200;
inline constexpr int abstract = 0x400;
}  // namespace access

class ClassWriter {
 public:
  ClassWriter(std::string name, std::string superclass, int flags = access::public_ | access::super);
  // Assemblers refer to its pool.
  ClassWriter(const ClassWriter&) = delete;
  ClassWriter& operator=(const ClassWriter&) = delete;

  const std::string& name() const { return name_; }
  ConstantPool& pool() { return pool_; }

  // From version 50 on, code with branches or handlers needs stack maps, which nothing here writes.
  void set_major_version(int version) { major_version_ = version; }
  void add_interface(std::string_view name);
  void add_field(int flags, std::string_view name, std::string_view descriptor,
                 std::optional<ConstantPool::Index> constant_value = {});

  Assembler new_code(int max_stack, int max_locals) { return {pool_, max_stack, max_locals}; }
  void add_method(int flags, std::string_view name, std::string_view descriptor, const Assembler& code);
  // An abstract or native one.
  void add_method(int flags, std::string_view name, std::string_view descriptor);
  // A public one that only calls the superclass's.
  void add_default_constructor();
  // A static initialiser that stores a new instance in a static field: the probe's way to one without reflection.
  void add_self_registration(const Member& field);

  void add_attribute(std::string_view name, std::string_view content);

  // Like the functions above, throws std::length_error past a limit of the format.
  Bytes finish() const;

 private:
  struct Table {
    std::size_t count = 0;
    Bytes entries;
  };

  Bytes& begin_member(Table& table, int flags, std::string_view name, std::string_view descriptor, bool has_attribute);
  void put_attribute(Bytes& bytes, std::string_view name, std::string_view content);

  int major_version_ = 49;
  std::string name_;
  std::string superclass_;
  ConstantPool pool_;
  Bytes identity_;
  Table interfaces_;
  Table fields_;
  Table methods_;
  Table attributes_;
};

}  // namespace jmemcheck::jvm
