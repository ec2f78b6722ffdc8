#include "sut/targets/jvm/bytecode/constant_pool.hpp"

#include <stdexcept>

namespace jmemcheck::jvm {
namespace {

enum ConstantTag : char {
  utf8_tag = 1,
  integer_tag = 3,
  float_tag,
  long_tag,
  double_tag,
  class_tag,
  string_tag,
  field_tag,
  method_tag,
  interface_method_tag,
  name_and_type_tag,
};

}  // namespace

void put(Bytes& bytes, std::uint64_t value, int size) {
  while (size-- > 0) {
    bytes += static_cast<char>(value >> 8 * size);
  }
}

void put_count(Bytes& bytes, std::size_t count, int size, const char* what) {
  if (count >> 8 * size != 0) {
    throw std::length_error("a class file cannot hold " + std::to_string(count) + " " + what);
  }
  put(bytes, count, size);
}

using Index = ConstantPool::Index;

Index ConstantPool::utf8(std::string_view text) {
  Bytes bytes(1, utf8_tag);
  put_count(bytes, text.size(), 2, "bytes in one text");
  return entry(std::move(bytes.append(text)));
}

Index ConstantPool::string(std::string_view text) { return tagged(string_tag, utf8(text), 2); }
Index ConstantPool::class_named(std::string_view name) { return tagged(class_tag, utf8(name), 2); }
Index ConstantPool::integer(std::int32_t value) { return tagged(integer_tag, value, 4); }
Index ConstantPool::long_int(std::int64_t value) { return tagged(long_tag, value, 8); }
Index ConstantPool::float_bits(std::uint32_t bits) { return tagged(float_tag, bits, 4); }
Index ConstantPool::double_bits(std::uint64_t bits) { return tagged(double_tag, bits, 8); }
Index ConstantPool::field(const Member& member) { return reference(field_tag, member); }
Index ConstantPool::method(const Member& member) { return reference(method_tag, member); }
Index ConstantPool::interface_method(const Member& member) { return reference(interface_method_tag, member); }

Index ConstantPool::name_and_type(std::string_view name, std::string_view descriptor) {
  const std::uint64_t name_index = utf8(name);
  return tagged(name_and_type_tag, name_index << 16 | utf8(descriptor), 4);
}

Index ConstantPool::reference(int tag, const Member& member) {
  const std::uint64_t owner = class_named(member.owner);
  return tagged(tag, owner << 16 | name_and_type(member.name, member.descriptor), 4);
}

Index ConstantPool::tagged(int tag, std::uint64_t value, int size) {
  Bytes bytes(1, static_cast<char>(tag));
  put(bytes, value, size);
  return entry(std::move(bytes));
}

Index ConstantPool::entry(Bytes bytes) {
  const auto [place, is_new] = indices_.try_emplace(std::move(bytes), static_cast<Index>(count_));
  if (is_new) {
    const Bytes& added = place->first;
    entries_ += added;
    count_ += added.starts_with(long_tag) || added.starts_with(double_tag) ? 2 : 1;
    if (count_ > UINT16_MAX) {
      throw std::length_error("a class file cannot hold more than 65534 constants");
    }
  }
  return place->second;
}

void ConstantPool::write_to(Bytes& file) const {
  put(file, count_, 2);
  file += entries_;
}

}  // namespace jmemcheck::jvm
