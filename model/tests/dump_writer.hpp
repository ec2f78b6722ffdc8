// Writes small HPROF files for the tests.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jmemcheck::heap_dump {

class DumpWriter {
 public:
  using Id = std::uint64_t;

  enum Type : std::uint8_t { reference = 2, byte = 8, integer = 10, long_integer = 11 };
  enum RootTag : std::uint8_t { jni_global = 1, local_variable = 3 };

  struct Field {
    std::string name;
    Type type = reference;
    std::uint64_t value = 0;  // of a static
  };

  explicit DumpWriter(std::size_t id_bytes = 8) : id_bytes_(id_bytes) {}

  void add_class(Id id, std::string_view name, const std::vector<Field>& fields = {},
                 const std::vector<Field>& statics = {}, Id superclass = 0, Id loader = 0) {
    names_ += record(0x02, number(id, 4) + id_of(id) + number(0, 4) + symbol(name));
    heap_ +=
        '\x20' + id_of(id) + number(0, 4) + id_of(superclass) + id_of(loader) + std::string(4 * id_bytes_ + 6, '\0');
    heap_ += number(statics.size(), 2);
    for (const Field& field : statics) heap_ += symbol(field.name) + number(field.type, 1) + id_of(field.value);
    heap_ += number(fields.size(), 2);
    for (const Field& field : fields) heap_ += symbol(field.name) + number(field.type, 1);
  }

  // Every value is as wide as an id.
  void add_instance(Id id, Id class_id, const std::vector<Id>& values = {}) {
    heap_ += '\x21' + id_of(id) + number(0, 4) + id_of(class_id) + number(values.size() * id_bytes_, 4);
    for (const Id value : values) heap_ += id_of(value);
  }

  void add_array(Id id, Id class_id, const std::vector<Id>& elements) {
    heap_ += '\x22' + id_of(id) + number(0, 4) + number(elements.size(), 4) + id_of(class_id);
    for (const Id element : elements) heap_ += id_of(element);
  }

  void add_bytes(Id id, const std::string& bytes) {
    heap_ += '\x23' + id_of(id) + number(0, 4) + number(bytes.size(), 4) + number(byte, 1) + bytes;
  }
  void add_bytes(Id id, std::size_t length) { add_bytes(id, std::string(length, 'x')); }

  void add_root(Id id, RootTag tag = jni_global) {
    heap_ += number(tag, 1) + id_of(id) + (tag == jni_global ? id_of(0) : number(1, 4) + number(0, 4));
  }

  // Where the next object or class will start, if no names are added after this.
  std::size_t offset_bytes() const { return bytes().size() - 9; }

  std::string bytes() const {
    return std::string("JAVA PROFILE 1.0.2") + '\0' + number(id_bytes_, 4) + number(0, 8) + names_ +
           record(0x1C, heap_) + record(0x2C, "");
  }

 private:
  static std::string number(std::uint64_t value, std::size_t width_bytes) {
    std::string bytes;
    while (width_bytes-- > 0) bytes += static_cast<char>(value >> (8 * width_bytes));
    return bytes;
  }
  static std::string record(std::uint8_t tag, const std::string& body) {
    return number(tag, 1) + number(0, 4) + number(body.size(), 4) + body;
  }
  std::string id_of(Id id) const { return number(id, id_bytes_); }
  std::string symbol(std::string_view text) {
    names_ += record(0x01, id_of(++symbol_count_).append(text));
    return id_of(symbol_count_);
  }

  std::size_t id_bytes_;
  Id symbol_count_ = 0;
  std::string names_;
  std::string heap_;
};

}  // namespace jmemcheck::heap_dump
