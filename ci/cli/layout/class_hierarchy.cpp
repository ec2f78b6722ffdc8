#include "ci/cli/layout/class_hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "jmem/class_file/class_file.hpp"
#include "jmem/class_file/modified_utf8.hpp"
#include "model/layout/jdk_classes.hpp"

namespace jmemcheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_class_file_bytes = std::uint64_t{256} << 20;
constexpr std::size_t max_inheritance_depth = 4096;

bool is_in_jdk_package(std::string_view name) {
  return name.starts_with("java/") || name.starts_with("jdk/") || name.starts_with("sun/");
}

void add_field(LoadedClass& loaded, const layout::JdkField& field, bool is_injected = false) {
  loaded.fields.push_back({std::string(field.name), std::string(field.descriptor), is_injected});
  loaded.shape.fields.push_back({layout::basic_type(field.descriptor.front())});
}

// The folder that a class path would name for this class: one level up for each part of its package.
fs::path class_path_root(const LoadedClass& loaded) {
  fs::path root = fs::absolute(loaded.file).lexically_normal().parent_path();
  for (auto parts = std::ranges::count(loaded.name, '/'); parts > 0; --parts) root = root.parent_path();
  return root;
}

}  // namespace

LoadedClass* ClassHierarchy::load(const fs::path& file) {
  const std::string key = fs::absolute(file).lexically_normal().string();
  if (const auto known = by_file_.find(key); known != by_file_.end()) return known->second;
  if (!fs::is_regular_file(file)) throw std::runtime_error(file.string() + ": no such file or folder");
  const std::uint64_t size_bytes = fs::file_size(file);
  if (size_bytes > max_class_file_bytes) {
    throw std::runtime_error(
        fmt::format("{}: larger than the limit of {} MiB for a class file", file.string(), max_class_file_bytes >> 20));
  }
  LoadedClass* loaded = define(read_range(file, 0, size_bytes), file);
  return by_file_[key] = loaded;
}

LoadedClass* ClassHierarchy::define(const std::vector<std::uint8_t>& bytes, const fs::path& file) {
  const auto parsed = jmem::parse_class_file(bytes);
  if (const auto* error = std::get_if<jmem::ClassFileError>(&parsed)) {
    throw std::runtime_error(fmt::format("{}: at byte {}: {}{}", file.empty() ? "a class of the JDK" : file.string(),
                                         error->offset_bytes, error->message,
                                         file.extension() == ".jar" ? "; unpack the jar and give its folder" : ""));
  }
  const auto& class_file = std::get<jmem::ClassFile>(parsed);
  if (class_file.is_module()) return nullptr;

  const bool honours_contended =
      vm_.enable_contended && (!vm_.restrict_contended || is_in_jdk_package(class_file.name));
  const auto contended_group = [&](jmem::ClassFile::Bytes annotations) -> std::optional<std::uint32_t> {
    if (!honours_contended) return std::nullopt;
    const auto group = jmem::find_annotation(class_file, annotations, layout::contended_annotation(vm_.release));
    if (!group) return std::nullopt;
    // The name's offset in the file orders groups as the constant pool does.
    return group->empty() ? layout::FieldShape::own_group : group->data() - reinterpret_cast<const char*>(bytes.data());
  };

  LoadedClass loaded{std::string(class_file.name), std::string(class_file.super_name), class_file.is_interface(), file};
  loaded.shape.is_contended = contended_group(class_file.annotations).has_value();
  for (const jmem::ClassFile::Field& field : class_file.fields) {
    if (field.is_static()) continue;
    add_field(loaded, {field.name, field.descriptor});
    loaded.shape.fields.back().contended_group = contended_group(field.annotations);
  }
  return &add(std::move(loaded));
}

LoadedClass& ClassHierarchy::add(LoadedClass loaded) {
  for (const layout::JdkField& field : layout::injected_fields(vm_.release, loaded.name))
    add_field(loaded, field, true);
  loaded.shape.has_fixed_offsets = layout::has_fixed_offsets(vm_.release, loaded.name);
  LoadedClass& added = classes_.emplace_back(std::move(loaded));
  by_name_.try_emplace(added.name, &added);
  return added;
}

LoadedClass* ClassHierarchy::load_from(const fs::path& root, const std::string& name) {
  const fs::path file = root / (jmem::printable_utf8(name) + ".class");
  std::error_code unreadable;
  LoadedClass* found = fs::is_regular_file(file, unreadable) ? load(file) : nullptr;
  return found != nullptr && found->name == name ? found : nullptr;
}

LoadedClass* ClassHierarchy::find_superclass(const LoadedClass& subclass) {
  const std::string& name = subclass.super_name;
  if (!subclass.file.empty()) {
    if (LoadedClass* beside = load_from(class_path_root(subclass), name)) return beside;
  }
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  for (const fs::path& root : class_path_) {
    if (LoadedClass* found = load_from(root, name)) return found;
  }
  if (const auto common = layout::common_superclass(vm_.release, name)) {
    LoadedClass loaded{name, std::string(common->super_name)};
    for (const layout::JdkField& field : common->fields) add_field(loaded, field);
    return &add(std::move(loaded));
  }
  const auto bytes = jdk_ ? jdk_->read_class(name) : std::nullopt;
  return bytes ? define(*bytes, {}) : nullptr;
}

void ClassHierarchy::link(LoadedClass& loaded) {
  const auto failure = [&](const std::string& cause) {
    return std::runtime_error(loaded.file.string() + ": " + cause);
  };
  std::vector<LoadedClass*> unlinked;
  LoadedClass* above = &loaded;
  while (above != nullptr && !above->layout && unlinked.size() <= max_inheritance_depth) {
    const LoadedClass& subclass = *unlinked.emplace_back(above);
    above = subclass.super_name.empty() ? nullptr : find_superclass(subclass);
    if (above == nullptr && !subclass.super_name.empty()) {
      const std::string advice =
          !is_in_jdk_package(subclass.super_name) ? "give its folder with --class-path"
          : vm_.release >= 9 ? fmt::format("give the home of a JDK {} with --java-home", vm_.release)
                             : fmt::format("unpack the rt.jar of JDK {} and give it with --class-path", vm_.release);
      throw failure(fmt::format("cannot find superclass {}; {}", jmem::printable_utf8(subclass.super_name), advice));
    }
    if (above != nullptr && above->is_interface) {
      throw failure(fmt::format("superclass {} is an interface", jmem::printable_utf8(above->name)));
    }
  }
  if (unlinked.size() + (above != nullptr ? above->depth : 0) > max_inheritance_depth) {
    throw failure(fmt::format("its superclasses form a cycle, or number more than {}", max_inheritance_depth));
  }
  for (LoadedClass* next : std::views::reverse(unlinked)) {
    next->superclass = above;
    next->depth = above != nullptr ? above->depth + 1 : 0;
    next->layout = layout::lay_out(vm_, above != nullptr ? *above->layout : layout::object_layout(vm_), next->shape);
    above = next;
  }
}

}  // namespace jmemcheck::cli
