// A trace: settings, the classes that it uses, and operations on numbered slots. Every operation is valid in every
// state, so any of them can be deleted, and none depends on an observation, so traces run in batches.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/contract/operation.hpp"
#include "model/contract/scripts.hpp"
#include "model/contract/settings.hpp"

namespace jmemcheck {

// Own fields are named f0, f1, ... in every class, so a subclass hides the fields of its superclasses.
// Reference fields have the type Object.
struct ClassShape {
  // An earlier class of the trace; Object if absent.
  std::optional<int> superclass;
  // Whether the class itself implements Cloneable. Subclasses inherit that.
  bool cloneable = false;
  std::vector<Kind> fields;

  bool operator==(const ClassShape&) const = default;
};

struct Trace {
  static constexpr std::size_t max_classes = 256;
  static constexpr std::size_t max_own_fields = 512;
  static constexpr std::size_t max_nesting = 8;
  // Counts an operation in a `repeat` once for each round.
  static constexpr std::int64_t max_steps = 20'000'000;

  Kind kind_of(FieldId field) const { return classes[field.class_index].fields[field.position]; }

  // The capabilities without which a target cannot run the operations.
  CapabilitySet needs() const;

  bool operator==(const Trace&) const = default;

  Settings settings;
  std::vector<ClassShape> classes;
  std::vector<ScriptedClass> scripted;
  std::vector<Operation> operations;
};

}  // namespace jmemcheck
