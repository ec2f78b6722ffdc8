// Classes whose initialisers and constructors write their names to a log.
#pragma once

#include <mutex>
#include <string>

#include "../mutators.hpp"

namespace jmem {

struct LifecycleVm : TestVm {
  using Code = std::function<Thrown(Thread&, const Class&)>;

  struct Declaration {
    const Class* superclass = nullptr;
    std::vector<const Class*> interfaces;
    ClassFlags flags;
    // Runs after the name was logged.
    Code initializer;
    ClassBehavior behavior;
    ClassLoader* loader = nullptr;
  };

  // With one static int, and the fields int, int, Object.
  const Class& declare(const std::string& name, Declaration declared) {
    declared.behavior.static_initializer = [this, code = declared.initializer](Thread& by, const Class& type) {
      note(type.name());
      return code ? code(by, type) : Thrown{};
    };
    const StaticDefinition statics[] = {{Kind::kInt}};
    const std::vector<Kind> fields{Kind::kInt, Kind::kInt, Kind::kReference};
    return *runtime->classes()
                .define({.name = name,
                         .superclass = declared.superclass,
                         .fields = std::span(fields).first(declared.flags.is_interface ? 0 : fields.size()),
                         .loader = declared.loader,
                         .flags = declared.flags,
                         .interfaces = declared.interfaces,
                         .statics = statics,
                         .behavior = std::make_shared<ClassBehavior>(declared.behavior)})
                .value();
  }
  const Class& declare_interface(const std::string& name, bool has_default, std::vector<const Class*> parents = {}) {
    return declare(name, {.interfaces = std::move(parents),
                          .flags = {.is_interface = true, .declares_default_methods = has_default}});
  }

  void note(std::string_view entry) {
    const std::lock_guard lock(mutex);
    log.append(log.empty() ? "" : " ").append(entry);
  }
  Error initialization_error(const Class& type) { return initialize(thread, type).error; }

  std::mutex mutex;
  std::string log;
};

}  // namespace jmem
