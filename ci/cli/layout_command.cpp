#include "ci/cli/layout_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <unordered_set>

#include "ci/cli/layout/class_hierarchy.hpp"
#include "ci/cli/text.hpp"
#include "jmem/class_file/modified_utf8.hpp"
#include "model/layout/type_names.hpp"

namespace jmemcheck::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// A run of an instance's bytes. The regions of a class cover the instance without overlap.
struct Region {
  std::uint64_t offset_bytes;
  std::uint64_t size_bytes;
  std::string_view kind;  // header, field, injected, gap or padding
  std::string name;
  std::string type;   // of a field
  std::string owner;  // the class that declares a field
};

std::string source_name(const LoadedClass& loaded) {
  return jmem::printable_utf8(layout::source_class_name(loaded.name));
}

std::vector<Region> regions_of(const LoadedClass& loaded, const layout::VmLayout& vm) {
  std::vector<Region> used{
      {0, vm.mark_word_bytes, "header", vm.class_pointer_bytes != 0 ? "mark word" : "mark word with class"}};
  if (vm.class_pointer_bytes != 0)
    used.push_back({vm.mark_word_bytes, vm.class_pointer_bytes, "header", "class pointer"});
  for (const LoadedClass* owner = &loaded; owner != nullptr; owner = owner->superclass) {
    for (std::size_t i = 0; i < owner->fields.size(); ++i) {
      const LoadedClass::Field& field = owner->fields[i];
      used.push_back({owner->layout->offsets_bytes[i], vm.size_bytes(owner->shape.fields[i].type),
                      field.is_injected ? "injected" : "field", jmem::printable_utf8(field.name),
                      jmem::printable_utf8(layout::source_type_name(field.descriptor)), source_name(*owner)});
    }
  }
  std::ranges::sort(used, {}, &Region::offset_bytes);

  std::vector<Region> regions;
  std::uint64_t end_bytes = 0;
  for (Region& region : used) {
    if (region.offset_bytes > end_bytes) regions.push_back({end_bytes, region.offset_bytes - end_bytes, "gap"});
    end_bytes = region.offset_bytes + region.size_bytes;
    regions.push_back(std::move(region));
  }
  if (loaded.layout->size_bytes > end_bytes)
    regions.push_back({end_bytes, loaded.layout->size_bytes - end_bytes, "padding"});
  return regions;
}

void print_table(const LoadedClass& loaded, const layout::VmLayout& vm) {
  const std::string class_name = source_name(loaded);
  if (loaded.is_interface) {
    fmt::print("\n{}: an interface, which has no instances\n", class_name);
    return;
  }
  const std::vector<Region> regions = regions_of(loaded, vm);
  std::uint64_t unused_bytes = 0;
  for (const Region& region : regions) unused_bytes += region.name.empty() ? region.size_bytes : 0;
  fmt::print("\n{}: {} bytes, {} unused\n  offset  size\n", class_name, loaded.layout->size_bytes, unused_bytes);
  for (const Region& region : regions) {
    std::string text = region.type.empty() ? fmt::format("({})", region.name.empty() ? region.kind : region.name)
                                           : region.type + ' ' + region.name;
    if (!region.owner.empty() && region.owner != class_name) text += ", from " + region.owner;
    if (region.kind == "injected") text += ", added by the VM";
    fmt::print("  {:6}  {:4}  {}\n", region.offset_bytes, region.size_bytes, text);
  }
}

Json to_json(const LoadedClass& loaded, const layout::VmLayout& vm) {
  Json json{{"class", source_name(loaded)}, {"size", loaded.layout->size_bytes}, {"fields", Json::array()}};
  for (std::size_t i = 0; i < loaded.fields.size() && !loaded.fields[i].is_injected; ++i) {
    json["fields"].push_back(
        {{"name", jmem::printable_utf8(loaded.fields[i].name)}, {"offset", loaded.layout->offsets_bytes[i]}});
  }
  if (loaded.is_interface) json["interface"] = true;
  for (const Region& region : regions_of(loaded, vm)) {
    Json& entry = json["regions"].emplace_back(
        Json{{"offset", region.offset_bytes}, {"size", region.size_bytes}, {"kind", region.kind}});
    if (!region.name.empty()) entry["name"] = region.name;
    if (!region.type.empty()) entry.update({{"type", region.type}, {"class", region.owner}});
  }
  return json;
}

std::vector<fs::path> class_files_in(const fs::path& input) {
  if (!fs::is_directory(input)) return {input};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(input)) {
    if (entry.path().extension() == ".class" && !entry.is_directory()) files.push_back(entry.path());
  }
  if (files.empty()) throw std::runtime_error(input.string() + ": the folder holds no class files");
  std::ranges::sort(files);
  return files;
}

}  // namespace

ExitStatus layout_command(const LayoutOptions& options) {
  std::optional<InstalledJdk> jdk = options.java_home ? InstalledJdk(*options.java_home) : InstalledJdk::on_path();
  if (!options.release && !jdk) throw std::runtime_error("no JDK 9 or later is on PATH: give the release with --jdk");
  const int release = options.release ? *options.release : jdk->release();
  if (jdk && jdk->release() != release) {
    if (options.java_home) {
      throw std::runtime_error(fmt::format("--jdk is {}, but --java-home holds JDK {}", release, jdk->release()));
    }
    jdk.reset();  // its classes may have other fields
  }
  std::vector<std::string> ignored_flags;
  const layout::VmLayout vm = layout::hotspot_layout(release, options.vm_flags, &ignored_flags);
  for (const std::string& flag : ignored_flags) print_error(flag + " is not a layout flag, and is ignored");

  ExitStatus status = ExitStatus::success;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      print_error(error.what());
      status = ExitStatus::impossible;
    }
  };

  ClassHierarchy hierarchy(vm, {options.class_path.begin(), options.class_path.end()}, std::move(jdk));
  std::vector<LoadedClass*> classes;
  std::unordered_set<const LoadedClass*> listed{nullptr};
  for (const std::string& input : options.inputs) {
    std::vector<fs::path> files;
    attempt([&] { files = class_files_in(input); });
    for (const fs::path& file : files) {
      attempt([&] {
        if (LoadedClass* loaded = hierarchy.load(file); listed.insert(loaded).second) classes.push_back(loaded);
      });
    }
  }
  for (LoadedClass* loaded : classes) attempt([&] { hierarchy.link(*loaded); });
  std::erase_if(classes, [](const LoadedClass* loaded) { return !loaded->layout; });
  if (classes.empty() && status != ExitStatus::success) return status;

  if (options.json) {
    fmt::print("[");
    for (const LoadedClass* loaded : classes)
      fmt::print("{}\n{}", loaded == classes.front() ? "" : ",", to_json(*loaded, vm).dump());
    fmt::print("\n]\n");
  } else {
    fmt::print("HotSpot {}: {}-byte header, {}-byte references, {}-byte alignment\n", release, vm.header_bytes(),
               vm.reference_bytes, vm.alignment_bytes);
    for (const LoadedClass* loaded : classes) print_table(*loaded, vm);
  }
  return status;
}

}  // namespace jmemcheck::cli
