#include "model/oracle/state/class_hierarchy.hpp"

namespace jmemcheck::model {

ClassHierarchy::ClassHierarchy(std::span<const ClassShape> shapes) {
  for (const ClassShape& shape : shapes) {
    const int index = static_cast<int>(classes_.size());
    Class added = shape.superclass ? classes_[*shape.superclass] : Class{};
    added.ancestors.set(index);
    added.cloneable |= shape.cloneable;
    added.inherited_fields = std::ssize(added.fields);
    for (int position = 0; position < std::ssize(shape.fields); ++position) {
      added.fields.push_back({{index, position}, shape.fields[position]});
      added.least_field_bits += least_bits(shape.fields[position]);
    }
    classes_.push_back(std::move(added));
  }
}

}  // namespace jmemcheck::model
