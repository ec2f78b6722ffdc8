// The constant pool of a class file that is being written (JVMS 4.4).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace jmemcheck::jvm {

using Bytes = std::string;

// Appends the lowest `size` bytes of `value`, most significant first.
void put(Bytes& bytes, std::uint64_t value, int size);
// The same for a count or an offset. Throws std::length_error, naming `what`, if it does not fit.
void put_count(Bytes& bytes, std::size_t count, int size, const char* what);

// A field or a method. Class names are internal ones, such as "java/lang/Object" or "[I".
struct Member {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;
};

// Each function gives the index of its constant, and adds that unless an equal one is there.
class ConstantPool {
 public:
  using Index = std::uint16_t;

  // The bytes are written as they are, so text beyond ASCII must be modified UTF-8 already.
  Index utf8(std::string_view text);
  Index string(std::string_view text);
  Index class_named(std::string_view name);
  Index integer(std::int32_t value);
  Index long_int(std::int64_t value);
  Index float_bits(std::uint32_t bits);
  Index double_bits(std::uint64_t bits);
  Index name_and_type(std::string_view name, std::string_view descriptor);
  Index field(const Member& member);
  Index method(const Member& member);
  Index interface_method(const Member& member);

  // Any entry, well-formed or not, from its tag on. Throws std::length_error once the pool is full.
  Index entry(Bytes bytes);

  // The count, then the entries.
  void write_to(Bytes& file) const;

 private:
  Index tagged(int tag, std::uint64_t value, int size);
  Index reference(int tag, const Member& member);

  Bytes entries_;
  std::size_t count_ = 1;
  std::unordered_map<Bytes, Index> indices_;
};

}  // namespace jmemcheck::jvm
