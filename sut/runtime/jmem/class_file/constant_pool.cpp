#include "jmem/class_file/constant_pool.hpp"

#include <algorithm>
#include <string>

#include "jmem/class_file/modified_utf8.hpp"

namespace jmem::class_file {
namespace {

using Tag = ClassFile::Tag;

struct TagInfo {
  const char* name = nullptr;  // null where JVMS defines no such tag
  std::uint16_t since_major_version = 45;
};

constexpr TagInfo tag_infos[] = {
    {},
    {"Utf8"},
    {},
    {"Integer"},
    {"Float"},
    {"Long"},
    {"Double"},
    {"Class"},
    {"String"},
    {"Fieldref"},
    {"Methodref"},
    {"InterfaceMethodref"},
    {"NameAndType"},
    {},
    {},
    {"MethodHandle", 51},
    {"MethodType", 51},
    {"Dynamic", 55},
    {"InvokeDynamic", 51},
    {"Module", 53},
    {"Package", 53},
};

// JVMS table 5.4.3.5-A; kinds 1 to 4 access fields.
enum HandleKind { invoke_virtual = 5, invoke_static, invoke_special, new_invoke_special, invoke_interface };

[[noreturn, gnu::noinline]] void reject_tag(std::size_t offset_bytes, int major_version, int tag) {
  reject(offset_bytes, "version " + std::to_string(major_version) + " has no constant tag " + std::to_string(tag));
}

}  // namespace

ConstantPool::ConstantPool(Cursor& in, std::uint16_t major_version, std::pmr::memory_resource& scratch)
    : major_version_(major_version), referring_(&scratch), index_by_text_(&scratch) {
  const PoolIndex count = read_index(in);
  if (count.value == 0) reject(count.offset_bytes, "the constant pool's count is 0");
  // Every entry takes more than one byte, so a file too short for its count is refused before this room runs out.
  const std::size_t room = std::min<std::size_t>(count.value, in.rest().size() + 2);
  // resize() would fill them far more slowly.
  constants_ = std::vector<Constant>(room);
  notes_.assign(room, {});
  // Copies that the compiler can keep in registers.
  Cursor entries = in;
  Constant* const constants = constants_.data();
  for (std::uint16_t index = 1; index < count.value; ++index) {
    const std::size_t offset_bytes = entries.offset_bytes();
    const Constant constant = read_entry(entries);
    constants[index] = constant;
    if (constant.tag >= Tag::class_ref) {
      referring_.push_back({index, offset_bytes});
    } else if (constant.tag == Tag::utf8) {
      const std::string_view text = constant.text();
      all_text_ = {all_text_.data() != nullptr ? all_text_.data() : text.data(), text.data() + text.size()};
    } else if (constant.tag >= Tag::long_value && ++index == count.value) {
      reject(offset_bytes, "a Long or Double takes two entries, and the constant pool has one left");
    }
  }
  in = entries;
  for (const PoolIndex entry : referring_) check_entry(entry);
}

inline ConstantPool::Constant ConstantPool::read_entry(Cursor& in) const {
  const std::size_t offset_bytes = in.offset_bytes();
  const std::uint8_t tag = in.u1();
  if (tag >= std::size(tag_infos) || tag_infos[tag].name == nullptr ||
      major_version_ < tag_infos[tag].since_major_version) {
    reject_tag(offset_bytes, major_version_, tag);
  }
  Constant constant{static_cast<Tag>(tag)};
  switch (constant.tag) {
    case Tag::utf8: {
      const ClassFile::Bytes bytes = in.bytes(in.u2());
      constant.set_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
      if (!is_modified_utf8(constant.text(), major_version_ < 48)) reject(offset_bytes, "text is not modified UTF-8");
      break;
    }
    case Tag::int_value:
    case Tag::float_value:
      constant.bits = in.u4();
      break;
    case Tag::long_value:
    case Tag::double_value:
      constant.bits = in.u8();
      break;
    case Tag::class_ref:
    case Tag::string:
    case Tag::method_type:
    case Tag::module:
    case Tag::package:
      constant.first = in.u2();
      break;
    default:
      constant.first = constant.tag == Tag::method_handle ? in.u1() : in.u2();
      constant.second = in.u2();
  }
  return constant;
}

void ConstantPool::check_entry(PoolIndex entry) {
  Constant& constant = constants_[entry.value];
  const std::size_t offset_bytes = entry.offset_bytes;
  const PoolIndex first{constant.first, offset_bytes};
  const PoolIndex second{constant.second, offset_bytes};
  switch (constant.tag) {
    case Tag::class_ref:
      constant.set_text(text(first, Grammar::class_name));
      break;
    case Tag::method_type:
      constant.set_text(text(first, Grammar::method_descriptor));
      break;
    case Tag::string:
    case Tag::module:
    case Tag::package:
      constant.set_text(get(first, {Tag::utf8}).text());
      break;
    case Tag::name_and_type: {
      const bool is_method = get(second, {Tag::utf8}).text().starts_with('(');
      text(first, is_method ? Grammar::method_name : Grammar::field_name);
      text(second, is_method ? Grammar::method_descriptor : Grammar::field_descriptor);
      break;
    }
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
      get(first, {Tag::class_ref});
      [[fallthrough]];
    case Tag::dynamic:
    case Tag::invoke_dynamic:
      check_member(second, constant.tag);
      break;
    case Tag::method_handle:
      check_method_handle(constant, offset_bytes);
      break;
    default:
      break;
  }
}

void ConstantPool::check_member(PoolIndex name_and_type, Tag user) {
  const Constant& member = get(name_and_type, {Tag::name_and_type});
  const bool is_field = user == Tag::field_ref || user == Tag::dynamic;
  const std::string_view name = get({member.first, name_and_type.offset_bytes}, {Tag::utf8}).text();
  const std::string_view descriptor = text({member.second, name_and_type.offset_bytes},
                                           is_field ? Grammar::field_descriptor : Grammar::method_descriptor);
  if (user == Tag::method_ref && name.starts_with('<') && !(name == "<init>" && descriptor.ends_with('V'))) {
    reject(name_and_type.offset_bytes, "the only special method that a Methodref may name is a void <init>");
  }
}

void ConstantPool::check_method_handle(const Constant& handle, std::size_t offset_bytes) const {
  const std::uint16_t kind = handle.first;
  const PoolIndex target{handle.second, offset_bytes};
  if (kind == 0 || kind > invoke_interface) reject(offset_bytes, "no method handle has kind " + std::to_string(kind));
  if (kind < invoke_virtual) {
    get(target, {Tag::field_ref});
    return;
  }
  const bool takes_either = (kind == invoke_static || kind == invoke_special) && major_version_ >= 52;
  const Constant& method = takes_either
                               ? get(target, {Tag::method_ref, Tag::interface_method_ref})
                               : get(target, {kind == invoke_interface ? Tag::interface_method_ref : Tag::method_ref});
  const Constant& member = get({method.second, offset_bytes}, {Tag::name_and_type});
  const std::string_view name = get({member.first, offset_bytes}, {Tag::utf8}).text();
  if (kind == new_invoke_special ? name != "<init>" : name.starts_with('<')) {
    reject(offset_bytes, "a method handle of kind " + std::to_string(kind) + " may not name " + printable_utf8(name));
  }
}

void ConstantPool::reject_kind(PoolIndex index, std::initializer_list<Tag> tags) {
  std::string expected;
  for (const Tag tag : tags) {
    expected.append(expected.empty() ? "" : " or ").append(tag_infos[static_cast<std::size_t>(tag)].name);
  }
  reject(index.offset_bytes, "constant " + std::to_string(index.value) + " should be of kind " + expected);
}

std::string_view ConstantPool::text(PoolIndex index, Grammar grammar) {
  const std::string_view found = get(index, {Tag::utf8}).text();
  Notes& notes = notes_[index.value];
  const unsigned bit = 1U << static_cast<unsigned>(grammar);
  if ((notes.grammars_matched & bit) == 0) {
    if (!matches(grammar, found)) {
      reject(index.offset_bytes, '"' + printable_utf8(found.substr(0, 100)) + "\" is not a " + describe(grammar));
    }
    notes.grammars_matched |= bit;
    if (grammar == Grammar::method_descriptor) notes.parameter_slots = *class_file::parameter_slots(found);
  }
  return found;
}

unsigned ConstantPool::parameter_slots(PoolIndex method_descriptor) {
  text(method_descriptor, Grammar::method_descriptor);
  return notes_[method_descriptor.value].parameter_slots;
}

std::uint16_t ConstantPool::first_with_same_text(PoolIndex utf8) {
  const std::string_view found = get(utf8, {Tag::utf8}).text();
  std::uint16_t& first = notes_[utf8.value].first_with_same_text;
  if (first == 0) first = index_by_text_.try_emplace(found, utf8.value).first->second;
  return first;
}

void ConstantPool::check_use(bool is_module, std::size_t bootstrap_method_count) const {
  for (const auto [index, offset_bytes] : referring_) {
    const Constant& constant = constants_[index];
    if (!is_module && (constant.tag == Tag::module || constant.tag == Tag::package)) {
      reject(offset_bytes, "only a module may have Module and Package constants");
    }
    if ((constant.tag == Tag::dynamic || constant.tag == Tag::invoke_dynamic) &&
        constant.first >= bootstrap_method_count) {
      reject(offset_bytes, "there is no bootstrap method " + std::to_string(constant.first));
    }
  }
}

}  // namespace jmem::class_file
