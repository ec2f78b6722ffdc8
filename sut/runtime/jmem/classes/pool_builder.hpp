// Collects ClassDefinition::constants for a class that has no class file. Each function returns its entry's index.
// A text has at most 65,535 bytes, as in a file, and is borrowed until the class is defined.
// Class names are in internal form ("p/Node").
#pragma once

#include <span>
#include <vector>

#include "jmem/class_file/class_file.hpp"
#include "jmem/classes/members.hpp"
#include "jmem/support/check.hpp"

namespace jmem {

class ConstantPoolBuilder {
 public:
  using Tag = ClassFile::Tag;

  std::uint16_t number(Tag tag, std::uint64_t bits) { return add({.tag = tag, .bits = bits}); }
  std::uint16_t string(std::string_view text) { return add({.tag = Tag::string, .first = utf8(text)}); }
  std::uint16_t class_named(std::string_view name) { return add({.tag = Tag::class_ref, .first = utf8(name)}); }
  // `tag` is that of a field, a method or an interface method, and `holder` the index of a class.
  std::uint16_t member(Tag tag, std::uint16_t holder, MemberName name) {
    const std::uint16_t both = add({Tag::name_and_type, utf8(name.name), utf8(name.descriptor)});
    return add({tag, holder, both});
  }

  std::span<const ClassFile::Constant> constants() const { return constants_; }

 private:
  std::uint16_t utf8(std::string_view text) {
    JMEM_CHECK(text.size() <= UINT16_MAX, "a constant has {} bytes of text, and may have 65,535", text.size());
    ClassFile::Constant constant{Tag::utf8};
    constant.set_text(text);
    return add(constant);
  }
  std::uint16_t add(const ClassFile::Constant& constant) {
    JMEM_CHECK(constants_.size() < 65535, "a constant pool is full at {} entries", constants_.size());
    constants_.push_back(constant);
    return static_cast<std::uint16_t>(constants_.size() - 1);
  }

  std::vector<ClassFile::Constant> constants_{1};
};

}  // namespace jmem
