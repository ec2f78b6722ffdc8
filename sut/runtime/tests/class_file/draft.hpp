#pragma once

#include <string>
#include <vector>

#include "jmem/class_file/class_file.hpp"

namespace jmem {

inline std::string u2(std::size_t value) { return {static_cast<char>(value >> 8), static_cast<char>(value)}; }
inline std::string u4(std::size_t value) { return u2(value >> 16) + u2(value); }

inline std::string table(const std::vector<std::string>& items) {
  std::string bytes = u2(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

// A class file in parts that a test can spoil. Functions that add a constant return its index as two bytes.
struct Draft {
  std::string constant(char tag, const std::string& body) {
    pool += tag + body;
    const std::string index = u2(pool_count);
    pool_count += tag == 5 || tag == 6 ? 2 : 1;
    return index;
  }
  std::string utf8(const std::string& text) { return constant(1, u2(text.size()) + text); }
  std::string class_ref(const std::string& text) { return constant(7, utf8(text)); }
  std::string name_and_type(const std::string& text, const std::string& type) {
    return constant(12, utf8(text) + utf8(type));
  }
  std::string member_ref(char tag, const std::string& text, const std::string& type) {
    return constant(tag, name + name_and_type(text, type));
  }
  std::string attribute(const std::string& text, const std::string& body) {
    return utf8(text) + u4(body.size()) + body;
  }
  std::string code(unsigned max_locals, const std::vector<std::string>& handlers = {},
                   const std::vector<std::string>& inner = {}) {
    return attribute("Code", u2(7) + u2(max_locals) + u4(2) + u2(0xB1) + table(handlers) + table(inner));
  }
  void member(unsigned access, const std::string& text, const std::string& type,
              const std::vector<std::string>& inner = {}) {
    (type.starts_with('(') ? methods : fields).push_back(u2(access) + utf8(text) + utf8(type) + table(inner));
  }
  std::string bytes() const {
    return u4(0xCAFEBABE) + u2(minor) + u2(major) + u2(pool_count) + pool + u2(flags) + name + super +
           table(interfaces) + table(fields) + table(methods) + table(attributes);
  }

  unsigned minor = 0;
  unsigned major = 61;
  unsigned flags = ClassFile::acc_public | ClassFile::acc_super;
  std::string pool;
  unsigned pool_count = 1;
  std::string name = class_ref("p/Sample");
  std::string super = class_ref("java/lang/Object");
  std::vector<std::string> interfaces, fields, methods, attributes;
};

}  // namespace jmem
