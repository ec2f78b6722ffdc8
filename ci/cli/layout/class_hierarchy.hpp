// Reads class files, finds their superclasses and has the model lay them out.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ci/cli/layout/installed_jdk.hpp"
#include "model/layout/class_layout.hpp"

namespace jmemcheck::cli {

// Names are in internal form and modified UTF-8.
struct LoadedClass {
  struct Field {
    std::string name;
    std::string descriptor;
    bool is_injected = false;
  };

  std::string name;
  std::string super_name;
  bool is_interface = false;
  std::filesystem::path file;  // empty for a class of the JDK
  std::vector<Field> fields;   // parallel to shape.fields
  layout::ClassShape shape;

  const LoadedClass* superclass = nullptr;  // these are set by ClassHierarchy::link
  std::size_t depth = 0;
  std::optional<layout::ClassLayout> layout;
};

// Failures are thrown as std::runtime_error, with the file and the cause in the message.
class ClassHierarchy {
 public:
  ClassHierarchy(const layout::VmLayout& vm, std::vector<std::filesystem::path> class_path,
                 std::optional<InstalledJdk> jdk)
      : vm_(vm), class_path_(std::move(class_path)), jdk_(std::move(jdk)) {}

  // Returns null for a module-info file. The class lives as long as the hierarchy.
  LoadedClass* load(const std::filesystem::path& file);

  // Lays out the class and its superclasses. Load every input first, since one may be the superclass of another.
  void link(LoadedClass& loaded);

 private:
  LoadedClass* define(const std::vector<std::uint8_t>& bytes, const std::filesystem::path& file);
  LoadedClass& add(LoadedClass loaded);
  LoadedClass* load_from(const std::filesystem::path& root, const std::string& name);
  LoadedClass* find_superclass(const LoadedClass& subclass);

  layout::VmLayout vm_;
  std::vector<std::filesystem::path> class_path_;
  std::optional<InstalledJdk> jdk_;
  std::deque<LoadedClass> classes_;
  std::unordered_map<std::string, LoadedClass*> by_name_;  // the first of each name
  std::unordered_map<std::string, LoadedClass*> by_file_;
};

}  // namespace jmemcheck::cli
