// A class of instances or of arrays. ClassTable makes and owns them; a class never moves.
// Threading: immutable once published, except for the link to its array class.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jmem/object/header.hpp"
#include "jmem/object/layout.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {

// Consecutive four-byte slots, counted from the start of an object.
struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class Class {
 public:
  // As Class.getName() gives it: "p.Node", "[I", "[[Lp.Node;".
  std::string_view name() const { return name_; }
  // Null only for java.lang.Object.
  const Class* superclass() const { return superclass_; }
  bool is_cloneable() const { return cloneable_; }

  // Whether an instance of this class may be assigned to a variable of type `other`. Arrays are covariant.
  bool is_subclass_of(const Class& other) const;

  // In the order of the definition, which is not that of their offsets.
  std::span<const Field> declared_fields() const { return declared_fields_; }
  // These two count inherited fields too, those of the topmost class first.
  std::size_t field_count() const { return inherited_field_count_ + declared_fields_.size(); }
  Field field(std::size_t index) const;
  SlotRange declared_reference_slots() const { return declared_reference_slots_; }
  std::size_t instance_size_bytes() const { return layout_.base_words * kWordBytes; }

  bool is_array() const { return layout_.is_array(); }
  unsigned dimensions() const { return dimensions_; }
  Kind element_kind() const { return element_kind_; }
  // Null unless this is an array of references.
  const Class* element_class() const { return element_class_; }

  const Layout& layout() const { return layout_; }
  // The header of a new object.
  const Header& prototype() const { return prototype_; }

 private:
  friend class ClassTable;

  Layout layout_;
  Header prototype_{};
  std::string name_;
  const Class* superclass_ = nullptr;
  const Class* element_class_ = nullptr;
  mutable std::atomic<const Class*> array_class_ = nullptr;
  std::vector<Field> declared_fields_;
  std::size_t inherited_field_count_ = 0;
  SlotRange declared_reference_slots_;
  std::uint32_t fields_end_bytes_ = sizeof(Header);  // before padding: a subclass goes on from here
  std::uint32_t depth_ = 0;                          // the number of superclasses
  std::uint8_t dimensions_ = 0;
  Kind element_kind_ = Kind::kReference;
  bool cloneable_ = false;
};

}  // namespace jmem
