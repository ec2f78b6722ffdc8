#include "model/layout/jdk_classes.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace jmemcheck::layout {
namespace {

struct FieldRow {
  std::string_view class_name;
  int since_release;
  JdkField field;
};

constexpr std::pair<std::string_view, std::string_view> common_superclasses[] = {
    {"java/lang/Object", ""},
    {"java/lang/Enum", "java/lang/Object"},
    {"java/lang/Record", "java/lang/Object"},
    {"java/lang/Number", "java/lang/Object"},
    {"java/lang/Throwable", "java/lang/Object"},
    {"java/lang/Error", "java/lang/Throwable"},
    {"java/lang/Exception", "java/lang/Throwable"},
    {"java/lang/RuntimeException", "java/lang/Exception"},
};

constexpr FieldRow declared[] = {
    {"java/lang/Enum", 7, {"name", "Ljava/lang/String;"}},
    {"java/lang/Enum", 7, {"ordinal", "I"}},
    {"java/lang/Enum", 21, {"hash", "I"}},
    {"java/lang/Throwable", 7, {"backtrace", "Ljava/lang/Object;"}},
    {"java/lang/Throwable", 7, {"detailMessage", "Ljava/lang/String;"}},
    {"java/lang/Throwable", 7, {"cause", "Ljava/lang/Throwable;"}},
    {"java/lang/Throwable", 7, {"stackTrace", "[Ljava/lang/StackTraceElement;"}},
    {"java/lang/Throwable", 9, {"depth", "I"}},
    {"java/lang/Throwable", 7, {"suppressedExceptions", "Ljava/util/List;"}},
};

// A native pointer is a long.
constexpr FieldRow injected[] = {
    {"java/lang/ClassLoader", 8, {"loader_data", "J"}},
    {"java/lang/InternalError", 14, {"during_unsafe_access", "Z"}},
    {"java/lang/Module", 9, {"module_entry", "J"}},
    {"java/lang/String", 17, {"flags", "B"}},
    {"java/lang/Thread", 19, {"jvmti_thread_state", "J"}},
    {"java/lang/Thread", 21, {"jvmti_VTMS_transition_disable_count", "I"}},
    {"java/lang/Thread", 21, {"jvmti_is_in_VTMS_transition", "Z"}},
    {"java/lang/Thread", 19, {"jfr_epoch", "S"}},
};

constexpr std::string_view classes_with_fixed_offsets[] = {
    "java/lang/AssertionStatusDirectives",
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/StackTraceElement",
    "java/lang/String",
    "java/lang/Throwable",
    "java/lang/ref/Reference",
    "java/lang/ref/SoftReference",
};

std::vector<JdkField> select(std::span<const FieldRow> rows, int release, std::string_view class_name) {
  std::vector<JdkField> fields;
  for (const FieldRow& row : rows) {
    if (row.class_name == class_name && row.since_release <= release) fields.push_back(row.field);
  }
  return fields;
}

}  // namespace

std::optional<CommonSuperclass> common_superclass(int release, std::string_view class_name) {
  for (const auto& [name, super_name] : common_superclasses) {
    if (name == class_name) return CommonSuperclass{super_name, select(declared, release, class_name)};
  }
  return std::nullopt;
}

std::vector<JdkField> injected_fields(int release, std::string_view class_name) {
  return select(injected, release, class_name);
}

bool has_fixed_offsets(int release, std::string_view class_name) {
  return release < 15 && std::ranges::count(classes_with_fixed_offsets, class_name) != 0;
}

std::string_view contended_annotation(int release) {
  return release <= 8 ? "Lsun/misc/Contended;" : "Ljdk/internal/vm/annotation/Contended;";
}

}  // namespace jmemcheck::layout
