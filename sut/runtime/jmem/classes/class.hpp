// A class of instances or of arrays, or an interface. It lies in its loader's arena, never moves, and is valid for as
// long as that loader lives (class_loader.hpp).
// Threading: immutable once published, except for the link to its array class, its variables and its state.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "jmem/classes/members.hpp"
#include "jmem/object/header.hpp"
#include "jmem/object/layout.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {

class ClassLoader;
struct PoolEntry;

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
  // The defining loader. An array class has that of its element class, or the bootstrap loader.
  ClassLoader& loader() const { return *loader_; }

  const ClassFlags& flags() const { return flags_; }
  bool is_interface() const { return flags_.is_interface; }
  bool is_abstract() const { return flags_.is_abstract; }
  bool is_cloneable() const { return cloneable_; }
  bool has_finalizer() const { return has_finalizer_; }
  ReferenceKind reference_kind() const { return reference_kind_; }

  // The direct superinterfaces, in the order of the definition.
  std::span<const Class* const> interfaces() const { return interfaces_; }
  // With the inherited ones, each once, in no useful order.
  std::span<const Class* const> all_interfaces() const { return all_interfaces_; }

  // Whether an instance of this class may be assigned to a variable of type `other`. Arrays are covariant.
  bool is_subclass_of(const Class& other) const;

  // In the order of the definition, which is not that of their offsets.
  std::span<const Field> declared_fields() const { return declared_fields_; }
  // These two count inherited fields too, those of the topmost class first.
  std::size_t field_count() const { return inherited_field_count_ + declared_fields_.size(); }
  Field field(std::size_t index) const;
  SlotRange declared_reference_slots() const { return declared_reference_slots_; }
  std::size_t instance_size_bytes() const { return layout_.base_words * kWordBytes; }

  // Parallel to declared_fields(), or empty if the definition gave no names.
  std::span<const MemberName> field_names() const { return field_names_; }
  // What this class declares itself, in the order of the definition.
  std::span<const StaticField> statics() const { return statics_; }
  std::span<const MethodInfo> methods() const { return methods_; }

  InitSlot& init() const { return init_; }
  // Null if the definition gave none.
  const ClassBehavior* behavior() const { return behavior_.get(); }

  bool is_array() const { return layout_.is_array(); }
  unsigned dimensions() const { return dimensions_; }
  Kind element_kind() const { return element_kind_; }
  // Null unless this is an array of references.
  const Class* element_class() const { return element_class_; }

  // The write barrier of what the class holds on the heap: young collections look only at classes that had a store.
  void note_store() const {
    if (!may_hold_young_.load(std::memory_order_relaxed)) list_as_stored_to();
  }

  const Layout& layout() const { return layout_; }
  // The header of a new object.
  const Header& prototype() const { return prototype_; }

 private:
  friend class ClassBuilder;
  friend class ClassLoader;
  friend class ClassObjects;
  friend class ClassTable;
  friend class LoaderGraph;
  friend class MemberFinder;
  friend class RuntimePool;

  void list_as_stored_to() const;

  Layout layout_;
  Header prototype_{};
  mutable InitSlot init_;
  std::string_view name_;
  ClassLoader* loader_ = nullptr;
  Class* older_in_loader_ = nullptr;
  const Class* superclass_ = nullptr;
  const Class* element_class_ = nullptr;
  mutable std::atomic<const Class*> array_class_ = nullptr;
  std::span<const Class* const> interfaces_;
  std::span<const Class* const> all_interfaces_;  // sorted by address
  std::span<const Field> declared_fields_;
  std::span<const MemberName> field_names_;
  std::span<const StaticField> statics_;
  std::span<const MethodInfo> methods_;
  // All that the class holds on the heap: its Class object, its string constants, its static references.
  std::span<Ref> references_;
  mutable const Class* next_stored_to_ = nullptr;
  // Made at the first search of a class that has many members.
  mutable std::unique_ptr<std::uint32_t[]> members_by_name_;
  mutable std::once_flag members_sorted_;
  std::shared_ptr<const ClassBehavior> behavior_;
  const PoolEntry* pool_ = nullptr;
  std::uint32_t pool_size_ = 0;
  std::size_t inherited_field_count_ = 0;
  SlotRange declared_reference_slots_;
  std::uint32_t fields_end_bytes_ = sizeof(Header);  // before padding: a subclass goes on from here
  std::uint32_t depth_ = 0;                          // the number of superclasses
  std::uint8_t dimensions_ = 0;
  Kind element_kind_ = Kind::kReference;
  ClassFlags flags_;
  ReferenceKind reference_kind_ = ReferenceKind::kNone;
  bool cloneable_ = false;
  bool has_finalizer_ = false;
  mutable std::atomic<bool> may_hold_young_ = false;  // exactly while it is in the list of classes stored to
};

}  // namespace jmem
