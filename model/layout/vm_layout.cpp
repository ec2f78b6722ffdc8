#include "model/layout/vm_layout.hpp"

namespace jmemcheck::layout {
namespace {

struct TypeInfo {
  const char* name;
  std::uint32_t size_bytes;
};

constexpr TypeInfo info(BasicType type) {
  switch (type) {
    case BasicType::boolean:
      return {"boolean", 1};
    case BasicType::byte:
      return {"byte", 1};
    case BasicType::character:
      return {"char", 2};
    case BasicType::short_integer:
      return {"short", 2};
    case BasicType::integer:
      return {"int", 4};
    case BasicType::single_float:
      return {"float", 4};
    case BasicType::long_integer:
      return {"long", 8};
    case BasicType::double_float:
      return {"double", 8};
    case BasicType::reference:
      break;
  }
  return {"reference", 0};
}

}  // namespace

const char* java_name(BasicType type) { return info(type).name; }

std::uint32_t VmLayout::size_bytes(BasicType type) const {
  return type == BasicType::reference ? reference_bytes : info(type).size_bytes;
}

std::uint32_t VmLayout::array_base_bytes(BasicType element) const {
  const std::uint32_t length_end_bytes = header_bytes() + 4;
  // Before 23, elements of every type start on a machine word, which is as wide as the mark word.
  return align_up(release < 23 ? align_up(length_end_bytes, mark_word_bytes) : length_end_bytes, size_bytes(element));
}

}  // namespace jmemcheck::layout
