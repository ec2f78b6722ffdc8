// What follows from a trace's class declarations. An instance has one cell for each field of its class and its
// superclasses, those of superclasses first.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "model/contract/trace.hpp"

namespace jmemcheck::model {

class ClassHierarchy {
 public:
  struct Field {
    FieldId id;
    Kind kind;
  };

  explicit ClassHierarchy(std::span<const ClassShape> shapes);

  std::span<const Field> fields(Type type) const { return class_of(type).fields; }
  std::int64_t cell_of(FieldId field) const { return classes_[field.class_index].inherited_fields + field.position; }

  std::int64_t least_field_bits(Type type) const { return class_of(type).least_field_bits; }

  bool has_field(Type type, FieldId field) const {
    return !type.is_array() && class_of(type).ancestors[field.class_index];
  }
  bool is_cloneable(Type type) const { return type.is_array() || class_of(type).cloneable; }

 private:
  struct Class {
    std::bitset<Trace::max_classes> ancestors;  // the class itself included
    std::vector<Field> fields;
    std::int64_t inherited_fields = 0;
    std::int64_t least_field_bits = 0;
    bool cloneable = false;
  };

  const Class& class_of(Type type) const { return type == foreign_type ? foreign_ : classes_[type.class_index()]; }

  std::vector<Class> classes_;
  Class foreign_;
};

}  // namespace jmemcheck::model
