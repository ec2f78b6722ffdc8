// A plug-in's heap with the classes of one trace, as the Memory that in_process::Machine drives.
//
// A plug-in is started once, so a process has at most one of these. It passes on every reply that the model can judge,
// right or wrong, and throws NonsenseReply for one that it cannot even express.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "sut/targets/in_process/reference_area.hpp"
#include "sut/targets/plugin/include/jmemcheck/plugin.h"

namespace jmemcheck::plugin {

// Costs one case, where a TargetError ends the run. The message says what the function should have returned.
class NonsenseReply : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The two enumerations list the kinds in the same order.
static_assert(JMC_CHAR == static_cast<int>(Kind::character) && JMC_FLOAT == static_cast<int>(Kind::single) &&
              JMC_REFERENCE == static_cast<int>(Kind::reference));
inline jmc_kind plugin_kind(Kind kind) { return static_cast<jmc_kind>(kind); }

class PluginMemory {
 public:
  using Ref = jmc_ref;
  using Created = in_process::Created<Ref>;

  // Throws TargetError if the plug-in refuses the settings. The result lasts as long as the process, because so do a
  // collector's own threads, which may look at the roots.
  static PluginMemory& start(const jmc_plugin& plugin, const Settings& settings) {
    static PluginMemory& only = *new PluginMemory(plugin, settings);
    return only;
  }
  PluginMemory(const PluginMemory&) = delete;
  PluginMemory& operator=(const PluginMemory&) = delete;

  void define_classes(std::span<const ClassShape> shapes);

  std::span<Ref> roots() { return std::span(roots_).first(in_process::root_count); }

  Created new_instance(Type type) {
    return created("new_instance", plugin_.new_instance(classes_[type.class_index()].handle, &roots_[result_root]));
  }
  Created new_array(Type type, std::int32_t length) {
    return created("new_array", plugin_.new_array(array_class(type), length, &roots_[result_root]));
  }
  Created new_multi_array(Type type, std::span<const std::int32_t> lengths);
  Created clone(Ref object);

  Type type_of(Ref object) const {
    const auto found = types_.find(plugin_.class_of(object));
    return found == types_.end() ? foreign_type : found->second;
  }
  bool is_instance(Ref object, int class_index) const;
  std::int32_t length(Ref array) const;
  std::int32_t identity_hash(Ref object) const { return plugin_.identity_hash(object); }

  std::uint64_t get_field(Ref object, FieldId field) const;
  void put_field(Ref object, FieldId field, std::uint64_t bits);
  Ref get_field_ref(Ref object, FieldId field) const { return plugin_.get_reference(object, index_of(field)); }
  void put_field_ref(Ref object, FieldId field, Ref value) { plugin_.put_reference(object, index_of(field), value); }

  template <class Stored>
  std::span<Stored> elements(Ref array) const {
    const auto count = static_cast<std::size_t>(length(array));
    return {count == 0 ? nullptr : static_cast<Stored*>(primitive_at(array, 0)), count};
  }
  Ref get_element_ref(Ref array, std::int32_t index) const { return plugin_.get_reference(array, index); }
  void put_element_ref(Ref array, std::int32_t index, Ref value) { plugin_.put_reference(array, index, value); }
  Created array_copy(Ref source, std::int32_t source_start, Ref destination, std::int32_t start, std::int32_t count);

  void collect_young() { plugin_.collect_young != nullptr ? plugin_.collect_young() : plugin_.collect(); }
  void collect_full();
  std::uint64_t collections() const { return plugin_.collection_count() - collections_at_start_; }

  jmc_usage usage() const { return plugin_.heap_usage(); }
  jmc_usage usage_at_start() const { return usage_at_start_; }

 private:
  friend class in_process::ReferenceSupport<PluginMemory>;

  // The first two are the plug-in's arguments that are roots, and are null between calls.
  enum OwnRoot : int {
    argument_root = in_process::root_count,
    result_root,
    first_reference_root,
    first_queue_root = first_reference_root + int{in_process::reference_root_count},
    all_roots = first_queue_root + int{in_process::cache_queue}
  };

  struct DefinedClass {
    const jmc_class* handle = nullptr;
    std::optional<int> superclass;
    bool cloneable = false;
    // Inherited ones first.
    std::vector<jmc_kind> fields;
    int inherited_fields = 0;
  };

  // The low bits of an address are often zero, and those of a small number in its place are all it has.
  struct HandleHash {
    std::size_t operator()(const jmc_class* handle) const {
      const auto bits = reinterpret_cast<std::uintptr_t>(handle);
      return bits ^ bits >> 4;
    }
  };

  PluginMemory(const jmc_plugin& plugin, const Settings& settings);

  const jmc_class* define(Type type, const jmc_class_spec& spec);
  const jmc_class* array_class(Type type);
  Created created(const char* function, jmc_status status);
  void* primitive_at(Ref object, std::int32_t index) const;
  std::int32_t index_of(FieldId field) const { return classes_[field.class_index].inherited_fields + field.position; }
  Kind kind_of(FieldId field) const { return static_cast<Kind>(classes_[field.class_index].fields[index_of(field)]); }

  jmc_plugin plugin_;
  std::array<Ref, all_roots> roots_{};
  jmc_options options_;
  std::uint64_t collections_at_start_ = 0;
  jmc_usage usage_at_start_{};
  std::vector<DefinedClass> classes_;
  std::array<const jmc_class*, Type::first_class_code> array_classes_{};
  tsl::robin_map<const jmc_class*, Type, HandleHash> types_;
};

}  // namespace jmemcheck::plugin
