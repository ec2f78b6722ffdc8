#include "jmem/classes/class.hpp"

#include <algorithm>

#include "jmem/support/check.hpp"

#include "jmem/classes/class_loader.hpp"

namespace jmem {

bool Class::is_subclass_of(const Class& other) const {
  if (element_class_ != nullptr && other.element_class_ != nullptr) {
    return element_class_->is_subclass_of(*other.element_class_);
  }
  if (other.is_interface()) return this == &other || std::ranges::binary_search(all_interfaces_, &other);
  const Class* ancestor = this;
  while (ancestor->depth_ > other.depth_) ancestor = ancestor->superclass_;
  return ancestor == &other;
}

Field Class::field(std::size_t index) const {
  JMEM_CHECK(index < field_count(), "{} has {} fields and no field {}", name(), field_count(), index);
  const Class* owner = this;
  while (index < owner->inherited_field_count_) owner = owner->superclass_;
  return owner->declared_fields_[index - owner->inherited_field_count_];
}

void Class::list_as_stored_to() const {
  if (!may_hold_young_.exchange(true)) next_stored_to_ = loader_->stored_to_.exchange(this);
}

}  // namespace jmem
