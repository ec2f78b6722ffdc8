#include "jmem/classes/class_file_loading.hpp"

#include <algorithm>
#include <vector>

#include "jmem/classes/class_loading.hpp"
#include "jmem/classes/class_table.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {
namespace {

Kind kind_of(std::string_view descriptor) {
  return static_cast<Kind>(std::min(kPrimitiveDescriptors.find(descriptor.front()), kPrimitiveKindCount));
}

// The members of a class file as a ClassDefinition wants them.
struct Members {
  explicit Members(const ClassFile& file) {
    for (const ClassFile::Field& field : file.fields) {
      const MemberName name{field.name, field.descriptor};
      if (field.is_static()) {
        statics.push_back({kind_of(field.descriptor), name, field.constant_index});
      } else {
        fields.push_back(kind_of(field.descriptor));
        field_names.push_back(name);
      }
    }
    methods.reserve(file.methods.size());
    for (const ClassFile::Method& method : file.methods) {
      methods.push_back({.name = {method.name, method.descriptor},
                         .code = method.code,
                         .access_flags = method.access_flags,
                         .argument_slots = method.argument_slots,
                         .max_locals = method.max_locals,
                         .max_stack = method.max_stack});
      if (method.is_static() || method.code.empty()) continue;
      has_instance_code |= method.name != "<clinit>";
      // A finaliser that only returns is as good as none.
      has_finalizer |= method.name == "finalize" && method.descriptor == "()V" && method.code.size() > 1;
    }
  }

  std::vector<Kind> fields;
  std::vector<MemberName> field_names;
  std::vector<StaticDefinition> statics;
  std::vector<MethodInfo> methods;
  bool has_instance_code = false;
  bool has_finalizer = false;
};

// Superclass first. The loader initiates each load, and so keeps the classes alive.
Result<std::vector<const Class*>> load_supertypes(Thread& thread, ClassLoader& loader, const ClassFile& file,
                                                  std::string_view name) {
  ClassTable& classes = thread.runtime().classes();
  const ClassTable::Placeholder placeholder(classes, thread, loader, name);
  if (placeholder.is_circular()) return Error::kClassCircularity;
  if (placeholder.depth() > kMaxNestedDefinitions) return Error::kStackOverflow;

  std::vector<const Class*> supertypes;
  for (std::size_t i = 0; i <= file.interface_names.size(); ++i) {
    const std::string super_name = binary_name(i == 0 ? file.super_name : file.interface_names[i - 1]);
    if (super_name == name) return Error::kClassCircularity;
    const Result<const Class*> loaded =
        super_name.empty() ? &classes.object_class() : load_class(thread, loader, super_name);
    if (!loaded.ok()) return loaded.error();
    supertypes.push_back(loaded.value());
  }
  return supertypes;
}

Result<const Class*> derive(Thread& thread, ClassLoader& loader, const ClassFile& file, std::string_view name) {
  const LoaderPin pin(loader);
  const auto supertypes = load_supertypes(thread, loader, file, name);
  if (!supertypes.ok()) return supertypes.error();
  const std::span<const Class* const> interfaces = std::span(supertypes.value()).subspan(1);
  const Members members(file);
  return define_class(
      thread, {.name = name,
               .superclass = supertypes.value().front(),
               .fields = members.fields,
               .cloneable = name == "java.lang.Cloneable" || std::ranges::any_of(interfaces, &Class::is_cloneable),
               .loader = &loader,
               .flags = {.is_interface = file.is_interface(),
                         .is_abstract = (file.access_flags & ClassFile::acc_abstract) != 0,
                         .is_final = (file.access_flags & ClassFile::acc_final) != 0,
                         .declares_default_methods = file.is_interface() && members.has_instance_code},
               .interfaces = interfaces,
               .statics = members.statics,
               .has_finalizer = members.has_finalizer && !file.is_interface(),
               .field_names = members.field_names,
               .methods = members.methods,
               .constants = file.constants,
               .shared_text = file.all_text});
}

}  // namespace

Result<const Class*> define_class_file(Thread& thread, ClassLoader& loader, ClassFile::Bytes bytes,
                                       std::string_view name, std::string* detail) {
  const auto refuse = [&](Error error, std::string reason) {
    if (detail != nullptr) *detail = std::move(reason);
    return error;
  };
  const std::variant<ClassFile, ClassFileError> parsed = parse_class_file(bytes);
  if (const auto* const damage = std::get_if<ClassFileError>(&parsed)) {
    if (JMEM_PLANTED(thread.runtime().config(), kTrailingByte) && damage->offset_bytes + 1 == bytes.size()) {
      return define_class_file(thread, loader, bytes.first(bytes.size() - 1), name, detail);
    }
    const bool is_malformed = damage->kind == ClassFileError::Kind::malformed;
    return refuse(is_malformed ? Error::kClassFormat : Error::kUnsupportedClassVersion,
                  fmt::format("at byte {}: {}", damage->offset_bytes, damage->message));
  }
  const auto& file = std::get<ClassFile>(parsed);
  if (file.is_module()) return refuse(Error::kNoClassDefFound, "the file describes a module");
  const std::string own_name = binary_name(file.name);
  if (!name.empty() && name != own_name) {
    return refuse(Error::kNoClassDefFound, fmt::format("{} (wrong name: {})", name, own_name));
  }
  return derive(thread, loader, file, own_name);
}

}  // namespace jmem
