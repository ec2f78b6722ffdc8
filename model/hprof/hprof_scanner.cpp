#include "model/hprof/hprof_scanner.hpp"

#include <fmt/core.h>

#include <string_view>

#include "model/hprof/dump_error.hpp"

namespace jmemcheck::heap_dump {
namespace {

using layout::BasicType;

enum RecordTag : std::uint8_t {
  utf8 = 0x01,
  load_class = 0x02,
  stack_frame = 0x04,
  stack_trace = 0x05,
  heap_dump = 0x0C,
  last_of_version_1_0_1 = 0x0E,
  heap_dump_segment = 0x1C,
  heap_dump_end = 0x2C,
};

enum HeapTag : std::uint8_t { class_dump = 0x20, instance_dump, object_array_dump, primitive_array_dump };

struct RootForm {
  std::uint8_t tag;
  RootKind kind;
  std::string_view items;  // after the object: t its thread, f its frame, 4 and i an unused u4 and id
};

constexpr RootForm root_forms[] = {
    {0xFF, RootKind::unknown, ""},          {0x01, RootKind::jni_global, "i"},   {0x02, RootKind::jni_local, "tf"},
    {0x03, RootKind::local_variable, "tf"}, {0x04, RootKind::native_stack, "t"}, {0x05, RootKind::system_class, ""},
    {0x06, RootKind::thread_block, "t"},    {0x07, RootKind::monitor, ""},       {0x08, RootKind::thread, "t4"},
};

// A JVM's symbols have at most 65,535 bytes.
constexpr std::uint64_t max_string_bytes = 1 << 20;

}  // namespace

HprofScanner::HprofScanner(ByteStream in) : in_(std::move(in)) {
  for (const char expected : std::string_view("JAVA PROFILE ")) {
    if (static_cast<char>(in_.u1()) != expected)
      throw DumpError(0, "not an HPROF file: it does not start with \"JAVA PROFILE\"");
  }
  const std::string_view version(reinterpret_cast<const char*>(in_.take(6)), 6);
  if ((!version.starts_with("1.0.1") && !version.starts_with("1.0.2")) || version.back() != '\0') {
    throw DumpError(13, "the HPROF version is neither 1.0.1 nor 1.0.2");
  }
  id_bytes_ = dump_layout_.reference_bytes = in_.u4();
  if (id_bytes_ != 4 && id_bytes_ != 8) throw DumpError(19, fmt::format("an id has 4 or 8 bytes, not {}", id_bytes_));
  in_.skip(8);
}

void HprofScanner::scan(Visitor& visitor) {
  bool heap_is_complete = false;
  while (!in_.at_end()) {
    const std::uint64_t start_bytes = in_.offset_bytes();
    const std::uint8_t tag = in_.u1();
    if (tag == 0 || (tag > last_of_version_1_0_1 && tag != heap_dump_segment && tag != heap_dump_end)) {
      throw DumpError(start_bytes, fmt::format("no record has the tag {:#04x}", tag));
    }
    in_.skip(4);
    const std::uint32_t length_bytes = in_.u4();
    const std::uint64_t end_bytes = in_.offset_bytes() + length_bytes;
    if (tag == heap_dump || tag == heap_dump_segment || tag == heap_dump_end)
      heap_is_complete = tag != heap_dump_segment;
    scan_record(visitor, tag, end_bytes);
    if (in_.offset_bytes() > end_bytes) throw DumpError(start_bytes, "a record is longer than its stated length");
    in_.skip(end_bytes - in_.offset_bytes());
  }
  if (!heap_is_complete)
    throw DumpError(in_.offset_bytes(), "the dump is truncated: the file ends before the heap does");
}

void HprofScanner::scan_record(Visitor& visitor, std::uint8_t tag, std::uint64_t end_bytes) {
  if (tag == heap_dump || tag == heap_dump_segment) {
    scan_heap(visitor, end_bytes);
  } else if (tag == utf8) {
    const Id name = id();
    const std::uint64_t size_bytes = end_bytes - in_.offset_bytes();
    if (size_bytes > max_string_bytes) throw DumpError(in_.offset_bytes(), "a name has an impossible length");
    visitor.on_string(name, {reinterpret_cast<const char*>(in_.take(size_bytes)), size_bytes});
  } else if (tag == load_class) {
    const std::uint32_t serial = in_.u4();
    const Id class_id = id();
    in_.skip(4);
    visitor.on_class_name(serial, class_id, id());
  } else if (tag == stack_frame) {
    const Id frame = id();
    const Id method_name = id();
    in_.skip(2 * id_bytes_);
    visitor.on_frame(frame, method_name, in_.u4());
  } else if (tag == stack_trace) {
    in_.skip(4);
    const std::uint32_t thread_serial = in_.u4();
    std::vector<Id> frames;
    for (std::uint32_t count = in_.u4(); count > 0 && in_.offset_bytes() <= end_bytes; --count) frames.push_back(id());
    visitor.on_stack(thread_serial, std::move(frames));
  }
}

void HprofScanner::scan_heap(Visitor& visitor, std::uint64_t end_bytes) {
  while (in_.offset_bytes() < end_bytes) {
    ObjectRecord object{in_.offset_bytes()};
    const std::uint8_t tag = in_.u1();
    if (tag == class_dump) {
      visitor.on_class(read_class());
      continue;
    }
    if (tag < instance_dump || tag > primitive_array_dump) {
      visitor.on_root(read_root(tag));
      continue;
    }
    object.id = id();
    in_.skip(4);
    if (tag == instance_dump) object.class_id = id();
    object.length = in_.u4();
    if (tag == object_array_dump) {
      object.class_id = id();
      object.element_type = BasicType::reference;
    } else if (tag == primitive_array_dump) {
      object.element_type = type();
    }
    const std::uint64_t values_end_bytes =
        in_.offset_bytes() + object.length * (object.element_type ? value_bytes(*object.element_type) : 1);
    if (values_end_bytes > end_bytes) throw DumpError(object.offset_bytes, "an object runs past the end of its record");
    visitor.on_object(object, in_);
    in_.skip(values_end_bytes - in_.offset_bytes());
  }
}

BasicType HprofScanner::type() {
  constexpr std::string_view descriptors = "  L ZCFDBSIJ";
  const std::uint8_t code = in_.u1();
  if (code >= descriptors.size() || descriptors[code] == ' ') {
    throw DumpError(in_.offset_bytes() - 1, fmt::format("no type has the code {}", code));
  }
  return layout::basic_type(descriptors[code]);
}

RootRecord HprofScanner::read_root(std::uint8_t tag) {
  for (const RootForm& form : root_forms) {
    if (form.tag != tag) continue;
    RootRecord root{id(), form.kind};
    for (const char item : form.items) {
      const std::uint64_t value = in_.number(item == 'i' ? id_bytes_ : 4);
      if (item == 't') root.thread_serial = value;
      if (item == 'f') root.frame = value;
    }
    return root;
  }
  throw DumpError(in_.offset_bytes() - 1, fmt::format("nothing in a heap has the tag {:#04x}", tag));
}

ClassRecord HprofScanner::read_class() {
  ClassRecord record{in_.offset_bytes() - 1};
  record.id = id();
  in_.skip(4);
  record.references = {id(), id(), id(), id()};
  in_.skip(2 * id_bytes_ + 4);
  const auto read_value = [&] {
    const BasicType value_type = type();
    const std::uint64_t value = in_.number(value_bytes(value_type));
    if (value_type == BasicType::reference) record.references.push_back(value);
    return value_type;
  };
  for (unsigned count = in_.u2(); count > 0; --count) {
    in_.skip(2);
    if (read_value() == BasicType::reference) ++record.constant_count;
  }
  for (unsigned count = in_.u2(); count > 0; --count) record.statics.push_back({id(), read_value()});
  for (unsigned count = in_.u2(); count > 0; --count) record.fields.push_back({id(), type()});
  return record;
}

}  // namespace jmemcheck::heap_dump
