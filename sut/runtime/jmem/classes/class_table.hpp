// Defines classes, owns them, and maps the class word of a header to its Layout.
// Threading: any thread may call any function, attached or not. None of them collects.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "jmem/classes/class.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

struct ClassDefinition {
  std::string_view name;              // a label: the table does not look classes up by it
  const Class* superclass = nullptr;  // null stands for java.lang.Object
  std::span<const Kind> fields;
  bool cloneable = false;  // a subclass of a cloneable class is cloneable anyway
};

class ClassTable {
 public:
  static constexpr std::size_t kMaxClasses = (1 << 20) - 1;
  static constexpr std::size_t kMaxDeclaredFields = 65535;
  static constexpr std::size_t kMaxInstanceBytes = kGiB;
  static constexpr unsigned kMaxDimensions = 255;

  // `layouts` is room for kMaxClasses + 1 entries that never moves, so readers need no lock.
  ClassTable(const Config& config, Layout* layouts);

  const Class& object_class() const { return *object_class_; }

  Result<const Class*> define(const ClassDefinition& definition);

  // Each array class is made on first request.
  Result<const Class*> array_of(const Class& element);
  Result<const Class*> array_of(Kind primitive);

  bool contains(ClassId id) const;
  void verify() const;

 private:
  Result<const Class*> find_or_add_array(std::atomic<const Class*>& link, Kind kind, const Class* element);
  Result<const Class*> add_locked(std::unique_ptr<Class> type);

  [[maybe_unused]] const Config& config_;
  Layout* const layouts_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Class>> classes_;  // the class with id N is at N - 1
  std::atomic<std::size_t> class_count_ = 0;
  const Class* object_class_ = nullptr;
  std::array<std::atomic<const Class*>, kPrimitiveKindCount> primitive_arrays_{};
};

}  // namespace jmem
