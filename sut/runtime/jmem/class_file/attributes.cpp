#include "jmem/class_file/attributes.hpp"

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace jmem::class_file {
namespace {

using Tag = ClassFile::Tag;

// An attribute's body is spelled with one character for each item:
//
//   *(...)  a two-byte count of the items in brackets     +(...)  the same with a one-byte count
//   2       any two bytes                                 .       the rest, which is not format-checked here
//   p       an offset into the code                       r       a range of the code: start and length
//   v       a local variable's slot                       a       the attributes of a record component
//
// The other letters are constants, and in upper case may be zero: u Utf8, f field name, d field descriptor, c Class,
// n NameAndType, h MethodHandle, l anything loadable, m Module, k Package.
struct Predefined {
  std::string_view name;
  std::uint16_t since_major_version;
  unsigned places;
  std::string_view body;
  std::optional<Cursor> Attributes::* kept_in = nullptr;
  bool may_repeat = false;
};

constexpr unsigned on_declaration = on_class | on_instance_field | on_static_field | on_method;
constexpr unsigned on_annotated = on_declaration | on_record_component;

constexpr Predefined predefined[] = {
    {"Code", 45, on_method, ".", &Attributes::code},
    {"LineNumberTable", 45, on_code, "*(p2)", nullptr, true},
    {"LocalVariableTable", 45, on_code, "*(rfdv)", nullptr, true},
    {"LocalVariableTypeTable", 49, on_code, "*(rfuv)", nullptr, true},
    {"StackMapTable", 50, on_code, "."},
    {"ConstantValue", 45, on_static_field, "2", &Attributes::constant_value},
    {"Exceptions", 45, on_method, "*(c)"},
    {"Signature", 49, on_annotated, "u"},
    {"SourceFile", 45, on_class, "u"},
    {"InnerClasses", 45, on_class, "*(cCU2)"},
    {"EnclosingMethod", 49, on_class, "cN"},
    {"Synthetic", 45, on_declaration, "", nullptr, true},
    {"Deprecated", 45, on_declaration, "", nullptr, true},
    {"SourceDebugExtension", 49, on_class, "."},
    {"RuntimeVisibleAnnotations", 49, on_annotated, ".", &Attributes::annotations},
    {"RuntimeInvisibleAnnotations", 49, on_annotated, "."},
    {"RuntimeVisibleParameterAnnotations", 49, on_method, "."},
    {"RuntimeInvisibleParameterAnnotations", 49, on_method, "."},
    {"RuntimeVisibleTypeAnnotations", 52, on_annotated | on_code, "."},
    {"RuntimeInvisibleTypeAnnotations", 52, on_annotated | on_code, "."},
    {"AnnotationDefault", 49, on_method, "."},
    {"BootstrapMethods", 51, on_class, "*(h*(l))", &Attributes::bootstrap_methods},
    {"MethodParameters", 52, on_method, "+(22)"},  // a JVM leaves the names to reflection
    {"Module", 53, on_class, "m2U*(m2U)*(k2*(m))*(k2*(m))*(c)*(c*(c))", &Attributes::module},
    {"ModulePackages", 53, on_class, "*(k)"},
    {"ModuleMainClass", 53, on_class, "c"},
    {"NestHost", 55, on_class, "c", &Attributes::nest_host},
    {"NestMembers", 55, on_class, "*(c)", &Attributes::nest_members},
    {"Record", 60, on_class, "*(fda)"},
    {"PermittedSubclasses", 61, on_class, "*(c)", &Attributes::permitted_subclasses},
};

// The items between the opening bracket that starts `items` and its partner.
std::string_view bracketed(std::string_view items) {
  std::size_t end = 1;
  for (int depth = 1; depth > 0; ++end) depth += (items[end] == '(' ? 1 : 0) - (items[end] == ')' ? 1 : 0);
  return items.substr(1, end - 2);
}

struct BodyChecker {
  Cursor& in;
  ConstantPool& pool;
  CodeBounds code;

  void check(std::string_view items) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items[i] == '*' || items[i] == '+') {
        const std::string_view repeated = bracketed(items.substr(i + 1));
        for (unsigned count = items[i] == '*' ? in.u2() : in.u1(); count > 0; --count) check(repeated);
        i += repeated.size() + 2;
      } else if (items[i] == '.') {
        in.bytes(in.rest().size());
      } else if (items[i] == 'a') {
        read_attributes(in, pool, on_record_component);
      } else {
        check_two_bytes(items[i], read_index(in));
      }
    }
  }

  void check_two_bytes(char item, PoolIndex operand) {
    if (item >= 'A' && item <= 'Z') {
      if (operand.value == 0) return;
      item += 'a' - 'A';
    }
    switch (item) {
      case 'p':
      case 'r':
        if (operand.value + (item == 'r' ? std::max<std::size_t>(in.u2(), 1) : 1) > code.length_bytes) {
          reject(operand.offset_bytes, "a debugging table points past the end of the code");
        }
        break;
      case 'v':
        if (operand.value >= code.max_locals) reject(operand.offset_bytes, "a local variable lies past max_locals");
        break;
      case 'f':
        pool.text(operand, Grammar::field_name);
        break;
      case 'd':
        pool.text(operand, Grammar::field_descriptor);
        break;
      case 'l':
        pool.get(operand, {Tag::int_value, Tag::float_value, Tag::long_value, Tag::double_value, Tag::class_ref,
                           Tag::string, Tag::method_handle, Tag::method_type, Tag::dynamic});
        break;
      case '2':
        break;
      default: {
        constexpr Tag tags[] = {Tag::utf8,          Tag::class_ref, Tag::name_and_type,
                                Tag::method_handle, Tag::module,    Tag::package};
        pool.get(operand, {tags[std::string_view("ucnhmk").find(item)]});
      }
    }
  }
};

}  // namespace

Attributes read_attributes(Cursor& in, ConstantPool& pool, Place place, CodeBounds code) {
  Attributes kept;
  std::bitset<std::size(predefined)> seen;
  for (unsigned count = in.u2(); count > 0; --count) {
    const PoolIndex name_index = read_index(in);
    const std::string_view name = pool.get(name_index, {Tag::utf8}).text();
    Cursor body = in.section(in.u4(), name);
    const Predefined* known = std::ranges::find(predefined, name, &Predefined::name);
    if (known == std::end(predefined) || (known->places & place) == 0 ||
        pool.major_version() < known->since_major_version) {
      continue;
    }
    const auto row = static_cast<std::size_t>(known - predefined);
    if (seen[row] && !known->may_repeat)
      reject(name_index.offset_bytes, "a second " + std::string(name) + " attribute");
    seen[row] = true;
    if (known->kept_in != nullptr) kept.*known->kept_in = body;
    BodyChecker{body, pool, code}.check(known->body);
    body.expect_end();
  }
  return kept;
}

}  // namespace jmem::class_file
