// Searches a RuntimeVisibleAnnotations attribute (JVMS 4.7.16).

#include "jmem/class_file/class_file.hpp"
#include "jmem/class_file/cursor.hpp"

namespace jmem {
namespace {

using class_file::Cursor;

constexpr int max_annotation_depth = 64;

void skip_element_value(Cursor& in, std::uint8_t tag, int depth) {
  if (depth > max_annotation_depth) class_file::reject(in.offset_bytes(), "annotations nest too deeply");
  if (tag != '[') in.bytes(tag == 'e' ? 4 : 2);
  if (tag != '[' && tag != '@') return;
  for (unsigned count = in.u2(); count > 0; --count) {
    if (tag == '@') in.u2();
    skip_element_value(in, in.u1(), depth + 1);
  }
}

}  // namespace

std::optional<std::string_view> find_annotation(const ClassFile& file, ClassFile::Bytes annotations,
                                                std::string_view descriptor) {
  if (annotations.empty()) return std::nullopt;
  Cursor in(annotations, "RuntimeVisibleAnnotations");
  const auto read_text = [&] {
    const std::uint16_t index = in.u2();
    return index < file.constants.size() ? file.constants[index].text() : std::string_view();
  };
  try {
    for (unsigned count = in.u2(); count > 0; --count) {
      const bool is_wanted = read_text() == descriptor;
      for (unsigned elements = in.u2(); elements > 0; --elements) {
        const std::string_view name = read_text();
        const std::uint8_t tag = in.u1();
        if (is_wanted && name == "value" && tag == 's') return read_text();
        skip_element_value(in, tag, 0);
      }
      if (is_wanted) return std::string_view();
    }
    return std::nullopt;
  } catch (const class_file::Rejection&) {
    return std::nullopt;
  }
}

}  // namespace jmem
