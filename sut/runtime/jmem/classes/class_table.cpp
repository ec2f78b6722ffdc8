#include "jmem/classes/class_table.hpp"

#include <limits>
#include <utility>

#include "jmem/classes/field_placement.hpp"

namespace jmem {
namespace {

std::string array_name(Kind kind, const Class* element) {
  if (element == nullptr) return {'[', "ZBCSIJFD"[static_cast<std::size_t>(kind)]};
  return element->is_array() ? fmt::format("[{}", element->name()) : fmt::format("[L{};", element->name());
}

Layout instance_layout(Layout inherited, const FieldPlacement& placement) {
  Layout layout = inherited;
  layout.base_words = words_for(placement.end_bytes);
  const auto [first, count] = placement.reference_slots;
  layout.has_references |= count > 0;
  if (first + count > std::numeric_limits<decltype(layout.reference_slots)>::digits) {
    layout.shape = Shape::kWideInstance;
  } else {
    layout.reference_slots |= ((std::uint64_t{1} << count) - 1) << first;
  }
  return layout;
}

Layout array_layout(Kind kind) {
  const bool has_references = kind == Kind::kReference;
  return {.base_bytes = static_cast<std::uint8_t>(array_base_bytes(size_bytes(kind))),
          .log2_element_bytes = static_cast<std::uint8_t>(log2_size_bytes(kind)),
          .shape = has_references ? Shape::kReferenceArray : Shape::kPrimitiveArray,
          .has_references = has_references};
}

}  // namespace

ClassTable::ClassTable(const Config& config, Layout* layouts) : config_(config), layouts_(layouts) {
  auto object = std::make_unique<Class>();
  object->name_ = "java.lang.Object";
  object->layout_.base_words = words_for(sizeof(Header));
  object_class_ = add_locked(std::move(object)).value();
}

Result<const Class*> ClassTable::define(const ClassDefinition& definition) {
  const Class& superclass = definition.superclass != nullptr ? *definition.superclass : *object_class_;
  if (superclass.is_array()) return Error::kArraySuperclass;
  if (definition.fields.size() > kMaxDeclaredFields) return Error::kTooManyFields;

  std::uint32_t start_bytes = superclass.fields_end_bytes_;
  if (JMEM_PLANTED(config_, kOverlappingFields) && start_bytes > sizeof(Header) && !definition.fields.empty()) {
    start_bytes = (start_bytes - 1) / kWordBytes * kWordBytes;
  }
  FieldPlacement placement = place_fields(definition.fields, start_bytes);
  if (placement.end_bytes > kMaxInstanceBytes) return Error::kTooManyFields;

  auto type = std::make_unique<Class>();
  type->name_ = definition.name;
  type->superclass_ = &superclass;
  type->depth_ = superclass.depth_ + 1;
  type->cloneable_ = definition.cloneable || superclass.cloneable_;
  type->layout_ = instance_layout(superclass.layout_, placement);
  type->inherited_field_count_ = superclass.field_count();
  type->declared_reference_slots_ = placement.reference_slots;
  type->fields_end_bytes_ = placement.end_bytes;
  type->declared_fields_ = std::move(placement.fields);

  const std::lock_guard lock(mutex_);
  return add_locked(std::move(type));
}

Result<const Class*> ClassTable::array_of(const Class& element) {
  if (element.dimensions_ == kMaxDimensions) return Error::kTooManyDimensions;
  return find_or_add_array(element.array_class_, Kind::kReference, &element);
}

Result<const Class*> ClassTable::array_of(Kind primitive) {
  JMEM_CHECK(primitive != Kind::kReference, "an array of references is named by its element class");
  return find_or_add_array(primitive_arrays_[static_cast<std::size_t>(primitive)], primitive, nullptr);
}

Result<const Class*> ClassTable::find_or_add_array(std::atomic<const Class*>& link, Kind kind, const Class* element) {
  if (const Class* known = link.load()) return known;
  const std::lock_guard lock(mutex_);
  if (const Class* known = link.load()) return known;

  auto type = std::make_unique<Class>();
  type->name_ = array_name(kind, element);
  type->superclass_ = object_class_;
  type->depth_ = 1;
  type->cloneable_ = true;
  type->layout_ = array_layout(kind);
  type->element_kind_ = kind;
  type->element_class_ = element;
  type->dimensions_ = element != nullptr ? element->dimensions_ + 1 : 1;

  const Result<const Class*> added = add_locked(std::move(type));
  if (added.ok()) link.store(added.value());
  return added;
}

Result<const Class*> ClassTable::add_locked(std::unique_ptr<Class> type) {
  if (classes_.size() == kMaxClasses) return Error::kClassSpace;
  const std::size_t id = classes_.size() + 1;
  type->prototype_.class_id = static_cast<ClassId>(id);
  type->layout_.owner = type.get();
  layouts_[id] = type->layout_;
  classes_.push_back(std::move(type));
  class_count_.store(id);
  return classes_.back().get();
}

bool ClassTable::contains(ClassId id) const { return static_cast<std::size_t>(id) - 1 < class_count_.load(); }

void ClassTable::verify() const {
  const std::lock_guard lock(mutex_);
  for (const auto& type : classes_) {
    const auto id = static_cast<std::size_t>(type->prototype_.class_id);
    JMEM_CHECK(layouts_[id].owner == type.get(), "layout {} does not belong to {}", id, type->name());
    JMEM_CHECK(layouts_[id].base_words == type->layout_.base_words, "{} has {} words, but its layout says {}",
               type->name(), type->layout_.base_words, layouts_[id].base_words);
  }
}

}  // namespace jmem
