// A class of the Java library whose instances the runtime makes itself. It is defined on first use, as a hidden class
// of the bootstrap loader, so a runtime that never needs it pays nothing.
// Threading: any attached thread. Of threads that race to define it, all get the first one's class.
#pragma once

#include <atomic>

#include "jmem/classes/class_loading.hpp"

namespace jmem {

class LibraryClass {
 public:
  // May collect.
  Result<const Class*> get(Thread& thread, std::string_view name, std::span<const Kind> fields,
                           std::span<const MemberName> field_names = {}) {
    const Class* known = class_.load(std::memory_order_acquire);
    if (known != nullptr) return known;
    const Result<const Class*> made =
        define_class(thread, {.name = name, .fields = fields, .flags{.is_final = true}, .field_names = field_names});
    return !made.ok() || class_.compare_exchange_strong(known, made.value()) ? made : known;
  }

  bool is(const Class& type) const { return &type == class_.load(std::memory_order_acquire); }

 private:
  std::atomic<const Class*> class_ = nullptr;
};

}  // namespace jmem
