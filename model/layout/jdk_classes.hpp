// What the model knows of particular JDK classes. Names are in internal form.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace jmemcheck::layout {

struct JdkField {
  std::string_view name;
  std::string_view descriptor;
};

struct CommonSuperclass {
  std::string_view super_name;
  std::vector<JdkField> fields;
};

// Object, Enum, Record, Number and the roots of the exceptions, so that their subclasses need no JDK at hand.
std::optional<CommonSuperclass> common_superclass(int release, std::string_view class_name);

// The fields that the VM adds after the declared ones.
std::vector<JdkField> injected_fields(int release, std::string_view class_name);

// Whether the VM has the class's offsets built in: its references then come first, and no gap is filled.
bool has_fixed_offsets(int release, std::string_view class_name);

// The descriptor of the annotation that pads a class or a field.
std::string_view contended_annotation(int release);

}  // namespace jmemcheck::layout
