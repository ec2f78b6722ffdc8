// What a class is made from. The class copies all that it needs.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "jmem/class_file/class_file.hpp"
#include "jmem/classes/members.hpp"

namespace jmem {

class ClassLoader;

struct StaticDefinition {
  Kind kind = Kind::kInt;
  MemberName name;
  std::uint16_t constant_index = 0;  // of its ConstantValue in `constants`, or 0
};

struct ClassDefinition {
  std::string_view name;              // as Class.getName() gives it
  const Class* superclass = nullptr;  // null stands for java.lang.Object
  std::span<const Kind> fields;
  bool cloneable = false;  // a subclass of a cloneable class is cloneable anyway

  // Null makes a hidden class of the bootstrap loader, whose name is only a label: no lookup finds it.
  ClassLoader* loader = nullptr;
  ClassFlags flags;
  std::span<const Class* const> interfaces;
  std::span<const StaticDefinition> statics;
  std::shared_ptr<const ClassBehavior> behavior;

  // A subclass inherits these two.
  bool has_finalizer = false;
  ReferenceKind reference_kind = ReferenceKind::kNone;

  std::span<const MemberName> field_names;  // one for each field, or none
  std::span<const MethodInfo> methods;
  // As parse_class_file or ConstantPoolBuilder gives them.
  std::span<const ClassFile::Constant> constants;
  // Copied once, for all the names and constants that are views into it. Other text is copied for each use.
  std::string_view shared_text;
};

}  // namespace jmem
