// Parses a class file and applies the format checks of JVMS 4.8. Bytecode is not verified.
//
// A ClassFile borrows from the bytes it was parsed from. Its text is modified UTF-8, and class names are in
// internal form ("java/lang/Object"). Time and memory are proportional to the file, whatever counts it declares.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace jmem {

struct ClassFile {
  using Bytes = std::span<const std::uint8_t>;

  static constexpr std::uint16_t oldest_major_version = 45;  // Java 1.0
  static constexpr std::uint16_t newest_major_version = 69;  // Java 25

  // Some bits mean one thing on a class and another on a member.
  enum Access : std::uint16_t {
    acc_public = 0x0001,
    acc_private = 0x0002,
    acc_protected = 0x0004,
    acc_static = 0x0008,
    acc_final = 0x0010,
    acc_super = 0x0020,
    acc_synchronized = 0x0020,
    acc_volatile = 0x0040,
    acc_bridge = 0x0040,
    acc_transient = 0x0080,
    acc_native = 0x0100,
    acc_interface = 0x0200,
    acc_abstract = 0x0400,
    acc_strict = 0x0800,
    acc_annotation = 0x2000,
    acc_enum = 0x4000,
    acc_module = 0x8000,
  };

  enum class Tag : std::uint8_t {
    unusable = 0,  // entry 0, and the entry after a long or a double
    utf8 = 1,
    int_value = 3,
    float_value = 4,
    long_value = 5,
    double_value = 6,
    class_ref = 7,
    string = 8,
    field_ref = 9,
    method_ref = 10,
    interface_method_ref = 11,
    name_and_type = 12,
    method_handle = 15,
    method_type = 16,
    dynamic = 17,
    invoke_dynamic = 18,
    module = 19,
    package = 20,
  };

  struct Constant {
    // Of a Utf8 entry, or of the one that a class, string, method type, module or package names. Empty for the rest.
    std::string_view text() const { return {std::bit_cast<const char*>(bits), text_bytes}; }
    // Requires at most 65,535 bytes.
    void set_text(std::string_view text) {
      bits = std::bit_cast<std::uint64_t>(text.data());
      text_bytes = static_cast<std::uint16_t>(text.size());
    }

    Tag tag = Tag::unusable;
    std::uint16_t first = 0;  // the entry's operands, in the order of JVMS 4.4
    std::uint16_t second = 0;
    std::uint16_t text_bytes = 0;
    std::uint64_t bits = 0;  // of a number, zero-extended, or the address of the text
  };

  struct Member {
    std::uint16_t access_flags = 0;
    std::string_view name;
    std::string_view descriptor;
    Bytes annotations;  // the body of RuntimeVisibleAnnotations, which format checking does not look into

    bool is_static() const { return (access_flags & acc_static) != 0; }
  };

  struct Field : Member {
    std::optional<Constant> constant_value;  // of a static field; it has the field's type
    std::uint16_t constant_index = 0;        // of that constant
  };

  struct Method : Member {
    std::uint16_t argument_slots = 0;  // `this` included; a long or a double takes two
    std::uint16_t max_locals = 0;      // these three are zero or empty for an abstract or native method
    std::uint16_t max_stack = 0;
    Bytes code;
  };

  std::uint16_t minor_version = 0;
  std::uint16_t major_version = 0;
  std::vector<Constant> constants;  // indexed as in the file
  std::string_view all_text;        // the stretch of the file from its first text to its last
  std::uint16_t access_flags = 0;
  std::string_view name;
  std::string_view super_name;  // empty for java/lang/Object and for a module
  std::vector<std::string_view> interface_names;
  std::vector<Field> fields;
  std::vector<Method> methods;
  Bytes annotations;

  bool is_interface() const { return (access_flags & acc_interface) != 0; }
  // A module-info file is well formed but is no class: defining it is a NoClassDefFoundError (JVMS 5.3.5).
  bool is_module() const { return (access_flags & acc_module) != 0; }
};

struct ClassFileError {
  enum class Kind {
    malformed,            // ClassFormatError
    unsupported_version,  // UnsupportedClassVersionError
  };

  Kind kind = Kind::malformed;
  std::size_t offset_bytes = 0;  // where the offending item starts; at most the file's size
  std::string message;
};

std::variant<ClassFile, ClassFileError> parse_class_file(ClassFile::Bytes bytes);

// Looks in `annotations`, which belong to `file` or one of its members, for the annotation with the given type
// descriptor. Returns its string element `value`, empty if it has none. As in a JVM, damage ends the search.
std::optional<std::string_view> find_annotation(const ClassFile& file, ClassFile::Bytes annotations,
                                                std::string_view descriptor);

}  // namespace jmem
