#include "jmem/class_file/class_file.hpp"

#include <unordered_set>
#include <utility>

#include "jmem/class_file/access_flags.hpp"
#include "jmem/class_file/attributes.hpp"
#include "jmem/class_file/constant_pool.hpp"
#include "jmem/class_file/cursor.hpp"
#include "jmem/class_file/modified_utf8.hpp"

namespace jmem {
namespace class_file {
namespace {

using Tag = ClassFile::Tag;

constexpr std::string_view object_name = "java/lang/Object";

ClassFile read_header(Cursor& in) {
  if (in.u4() != 0xCAFEBABE) reject(0, "not a class file: it does not start with CAFEBABE");
  ClassFile file;
  file.minor_version = in.u2();
  file.major_version = in.u2();
  const bool minor_is_legal = file.major_version < 56 || file.minor_version == 0 || file.minor_version == 0xFFFF;
  if (file.major_version < ClassFile::oldest_major_version || file.major_version > ClassFile::newest_major_version ||
      !minor_is_legal) {
    throw Rejection{{ClassFileError::Kind::unsupported_version, 4,
                     "version " + std::to_string(file.major_version) + "." + std::to_string(file.minor_version) +
                         " is not supported: versions 45 to 69 are"}};
  }
  return file;
}

Tag tag_of_constant_value(std::string_view descriptor, std::size_t offset_bytes) {
  if (descriptor == "Ljava/lang/String;") return Tag::string;
  if (descriptor == "J") return Tag::long_value;
  if (descriptor == "F") return Tag::float_value;
  if (descriptor == "D") return Tag::double_value;
  if (descriptor.size() == 1) return Tag::int_value;
  reject(offset_bytes, "only a primitive or a String may have a ConstantValue");
}

class Parser {
 public:
  explicit Parser(ClassFile::Bytes bytes)
      : in_(bytes, "the class file"), file_(read_header(in_)), pool_(in_, file_.major_version, scratch_) {}

  ClassFile parse() && {
    read_identity();
    read_interfaces();
    for (unsigned count = read_count_unless_module("fields"); count > 0; --count) read_field();
    for (unsigned count = read_count_unless_module("methods"); count > 0; --count) read_method();
    read_class_attributes();
    in_.expect_end();
    file_.all_text = pool_.all_text();
    file_.constants = std::move(pool_).release();
    return std::move(file_);
  }

 private:
  std::string_view class_name(PoolIndex index) const {
    const std::string_view name = pool_.get(index, {Tag::class_ref}).text();
    if (name.starts_with('[')) reject(index.offset_bytes, "an array type stands where a class or interface must");
    return name;
  }

  unsigned read_count_unless_module(std::string_view what) {
    const PoolIndex count = read_index(in_);
    if (file_.is_module() && count.value != 0) reject(count.offset_bytes, "a module has no " + std::string(what));
    return count.value;
  }

  void read_identity() {
    const PoolIndex flags = read_index(in_);
    file_.access_flags = file_.major_version >= 53 ? flags.value : flags.value & ~ClassFile::acc_module;
    if (!has_legal_flags(file_)) reject(flags.offset_bytes, "the class has an illegal combination of access flags");
    const PoolIndex name = read_index(in_);
    file_.name = class_name(name);
    if (file_.is_module() && file_.name != "module-info") reject(name.offset_bytes, "a module is named module-info");
    const PoolIndex super = read_index(in_);
    if (super.value != 0) file_.super_name = class_name(super);
    if ((super.value == 0) != (file_.is_module() || file_.name == object_name)) {
      reject(super.offset_bytes, "only java/lang/Object and modules have no superclass, and they must have none");
    }
    if (file_.is_interface() && file_.super_name != object_name) {
      reject(super.offset_bytes, "the superclass of an interface must be java/lang/Object");
    }
  }

  void read_interfaces() {
    for (unsigned count = read_count_unless_module("interfaces"); count > 0; --count) {
      const PoolIndex index = read_index(in_);
      file_.interface_names.push_back(class_name(index));
      const PoolIndex name{pool_.get(index, {Tag::class_ref}).first, index.offset_bytes};
      if (!declared_.insert(pool_.first_with_same_text(name)).second) {
        reject(index.offset_bytes, "interface " + printable_utf8(file_.interface_names.back()) + " is listed twice");
      }
    }
  }

  // Reads what precedes a member's attributes, and returns the index of its descriptor.
  template <class Member>
  PoolIndex read_declaration(Member& member, Grammar name_grammar, Grammar descriptor_grammar) {
    const std::size_t offset_bytes = in_.offset_bytes();
    member.access_flags = in_.u2();
    const PoolIndex name = read_index(in_);
    const PoolIndex descriptor = read_index(in_);
    member.name = pool_.text(name, name_grammar);
    member.descriptor = pool_.text(descriptor, descriptor_grammar);
    if (!has_legal_flags(file_, member)) reject_member(offset_bytes, member, "has illegal access flags");
    const std::uint32_t name_key = pool_.first_with_same_text(name);
    if (!declared_.insert(name_key << 16 | pool_.first_with_same_text(descriptor)).second) {
      reject_member(offset_bytes, member, "is declared twice");
    }
    return descriptor;
  }

  [[noreturn]] static void reject_member(std::size_t offset_bytes, const ClassFile::Member& member,
                                         std::string_view complaint) {
    const std::string kind = member.descriptor.starts_with('(') ? "method " : "field ";
    reject(offset_bytes, kind + printable_utf8(member.name) + " " + std::string(complaint));
  }

  void read_field() {
    ClassFile::Field& field = file_.fields.emplace_back();
    read_declaration(field, Grammar::field_name, Grammar::field_descriptor);
    Attributes attributes = read_attributes(in_, pool_, field.is_static() ? on_static_field : on_instance_field);
    if (attributes.annotations) field.annotations = attributes.annotations->rest();
    if (attributes.constant_value) {
      const PoolIndex value = read_index(*attributes.constant_value);
      field.constant_value = pool_.get(value, {tag_of_constant_value(field.descriptor, value.offset_bytes)});
      field.constant_index = value.value;
    }
  }

  void read_method() {
    const std::size_t offset_bytes = in_.offset_bytes();
    ClassFile::Method& method = file_.methods.emplace_back();
    const PoolIndex descriptor = read_declaration(method, Grammar::method_name, Grammar::method_descriptor);
    const bool is_class_initializer = method.name == "<clinit>";
    if (is_class_initializer) method.access_flags = ClassFile::acc_static;  // JVMS 4.6: the others are ignored
    if (method.name.starts_with('<') && !method.descriptor.ends_with('V')) {
      reject_member(offset_bytes, method, "must return void");
    }
    if (is_class_initializer && file_.major_version >= 51 && method.descriptor != "()V") {
      reject_member(offset_bytes, method, "may take no arguments");
    }
    method.argument_slots = pool_.parameter_slots(descriptor) + (method.is_static() ? 0 : 1);
    if (method.argument_slots > 255) reject_member(offset_bytes, method, "has more than 255 slots of arguments");

    const Attributes attributes = read_attributes(in_, pool_, on_method);
    if (attributes.annotations) method.annotations = attributes.annotations->rest();
    const bool needs_code = (method.access_flags & (ClassFile::acc_abstract | ClassFile::acc_native)) == 0;
    if (needs_code != attributes.code.has_value()) {
      reject_member(offset_bytes, method, needs_code ? "has no code" : "is abstract or native but has code");
    }
    if (needs_code) read_code(*attributes.code, method);
  }

  void read_code(Cursor in, ClassFile::Method& method) {
    const std::size_t offset_bytes = in.offset_bytes();
    method.max_stack = in.u2();
    method.max_locals = in.u2();
    if (method.max_locals < method.argument_slots) {
      reject_member(offset_bytes + 2, method, "has more slots of arguments than max_locals");
    }
    const std::uint32_t length_bytes = in.u4();
    if (length_bytes == 0 || length_bytes > 0xFFFF) {
      reject_member(offset_bytes + 4, method, "must have 1 to 65535 bytes of code");
    }
    method.code = in.bytes(length_bytes);
    for (unsigned handlers = in.u2(); handlers > 0; --handlers) {
      const PoolIndex start = read_index(in);
      const std::uint16_t end = in.u2();
      const std::uint16_t handler = in.u2();
      if (start.value >= end || end > length_bytes || handler >= length_bytes) {
        reject_member(start.offset_bytes, method, "has an exception handler with an illegal range");
      }
      if (const PoolIndex caught = read_index(in); caught.value != 0) pool_.get(caught, {Tag::class_ref});
    }
    read_attributes(in, pool_, on_code, {length_bytes, method.max_locals});
    in.expect_end();
  }

  void read_class_attributes() {
    const std::size_t offset_bytes = in_.offset_bytes();
    Attributes attributes = read_attributes(in_, pool_, on_class);
    if (attributes.annotations) file_.annotations = attributes.annotations->rest();
    if (file_.is_module() && !attributes.module) reject(offset_bytes, "a module needs a Module attribute");
    if (attributes.nest_host && attributes.nest_members) {
      reject(attributes.nest_host->offset_bytes(), "a class has both NestHost and NestMembers");
    }
    if (attributes.permitted_subclasses && (file_.access_flags & ClassFile::acc_final) != 0) {
      reject(attributes.permitted_subclasses->offset_bytes(), "a final class has PermittedSubclasses");
    }
    pool_.check_use(file_.is_module(), attributes.bootstrap_methods ? attributes.bootstrap_methods->u2() : 0);
  }

  Cursor in_;
  ClassFile file_;
  std::pmr::monotonic_buffer_resource scratch_{8192};
  ConstantPool pool_;
  // A member's name and descriptor, or zero and an interface's name, as two pool indices.
  std::pmr::unordered_set<std::uint32_t> declared_{&scratch_};
};

}  // namespace
}  // namespace class_file

std::variant<ClassFile, ClassFileError> parse_class_file(ClassFile::Bytes bytes) {
  try {
    return class_file::Parser(bytes).parse();
  } catch (class_file::Rejection& rejection) {
    return std::move(rejection.error);
  }
}

}  // namespace jmem
