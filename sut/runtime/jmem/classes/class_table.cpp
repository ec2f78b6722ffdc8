#include "jmem/classes/class_table.hpp"

#include <algorithm>
#include <utility>

#include "jmem/classes/class_builder.hpp"

namespace jmem {
namespace {

// JVMS 5.3.5, steps 3 and 4.
Error check_supertypes(const ClassDefinition& definition, const Class& superclass) {
  if (superclass.is_array()) return Error::kArraySuperclass;
  if (superclass.is_interface() || superclass.flags().is_final) return Error::kIncompatibleClassChange;
  for (const Class* direct : definition.interfaces) {
    if (!direct->is_interface()) return Error::kIncompatibleClassChange;
  }
  return Error::kNone;
}

}  // namespace

ClassTable::Placeholder::Placeholder(ClassTable& table, const Thread& thread, const ClassLoader& loader,
                                     std::string_view name)
    : table_(table), thread_(thread), loader_(loader), name_(name) {
  const std::lock_guard lock(table_.mutex_);
  for (const Placeholder* other : table_.placeholders_) {
    if (&other->thread_ != &thread_) continue;
    ++depth_;
    is_circular_ |= &other->loader_ == &loader_ && other->name_ == name_;
  }
  table_.placeholders_.push_back(this);
}

ClassTable::Placeholder::~Placeholder() {
  const std::lock_guard lock(table_.mutex_);
  std::erase(table_.placeholders_, this);
}

template <typename Build>
Result<const Class*> ClassTable::add_locked(ClassLoader& loader, Build build) {
  if (graph_.usage().loaded_classes == kMaxClasses) {
    return config_.metadata_form == MetadataForm::kMetaspace ? Error::kClassSpace : Error::kPermGenSpace;
  }
  // The class space is drawn on last, so only the other arena can hold part of a refused class.
  const Arena::Mark mark = loader.other_arena_.mark();
  const Result<Class*> built = build(ClassBuilder(config_, loader, loader.class_arena_, loader.other_arena_));
  if (!built.ok()) {
    loader.other_arena_.roll_back(mark);
    return built.error();
  }
  graph_.add_class(*built.value());
  return built.value();
}

ClassTable::ClassTable(const Config& config, Layout* layouts) : config_(config), graph_(config, layouts, mutex_) {
  object_class_ = define_locked({.name = "java.lang.Object"}, nullptr).value();
}

Result<const Class*> ClassTable::define(const ClassDefinition& definition) {
  JMEM_CHECK(definition.field_names.empty() || definition.field_names.size() == definition.fields.size(),
             "{} has {} fields and {} field names", definition.name, definition.fields.size(),
             definition.field_names.size());
  const Class& superclass = definition.superclass != nullptr ? *definition.superclass : *object_class_;
  if (const Error error = check_supertypes(definition, superclass); error != Error::kNone) return error;
  if (definition.fields.size() + definition.statics.size() > kMaxDeclaredFields) return Error::kTooManyFields;
  const std::lock_guard lock(mutex_);
  return define_locked(definition, &superclass);
}

bool ClassTable::is_taken_locked(const ClassLoader& loader, std::string_view name) const {
  if (loader.is_bootstrap()) return name == object_class_->name() || loader.dictionary_.contains(name);
  if (JMEM_PLANTED(config_, kParentsNameTaken) && loader.parent_->dictionary_.contains(name)) return true;
  return loader.dictionary_.contains(name) && !JMEM_PLANTED(config_, kDuplicateAccepted);
}

Result<const Class*> ClassTable::define_locked(const ClassDefinition& definition, const Class* superclass) {
  const bool is_named = definition.loader != nullptr;
  ClassLoader& loader = is_named ? *definition.loader : graph_.bootstrap();
  const auto build = [&](ClassBuilder builder) { return builder.instance_class(definition, superclass); };
  if (is_named && is_taken_locked(loader, definition.name)) {
    if (JMEM_PLANTED(config_, kRejectedKept)) {
      if (const auto kept = add_locked(loader, build); !kept.ok()) return kept;
    }
    return Error::kDuplicateClass;
  }
  const Result<const Class*> added = add_locked(loader, build);
  if (!added.ok()) return added;
  if (is_named) loader.dictionary_.emplace(added.value()->name(), added.value());
  if (superclass != nullptr) LoaderGraph::add_dependency(loader, superclass->loader());
  for (const Class* direct : definition.interfaces) LoaderGraph::add_dependency(loader, direct->loader());
  return added;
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
  const bool is_misplaced = JMEM_PLANTED(config_, kNestedArrayLoader) && element != nullptr && element->is_array();
  if (is_misplaced) element->loader().pin();
  ClassLoader& loader = element != nullptr && !is_misplaced ? element->loader() : graph_.bootstrap();
  const Result<const Class*> added =
      add_locked(loader, [&](ClassBuilder builder) { return builder.array_class(*object_class_, kind, element); });
  if (added.ok()) link.store(added.value());
  return added;
}

const Class* ClassTable::find_loaded(const ClassLoader& loader, std::string_view name) const {
  if (loader.is_bootstrap() && name == object_class_->name()) return object_class_;
  const std::lock_guard lock(mutex_);
  const auto found = loader.dictionary_.find(name);
  return found != loader.dictionary_.end() ? found->second : nullptr;
}

const Class& ClassTable::record_loaded(ClassLoader& loader, const Class& type) {
  const std::lock_guard lock(mutex_);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a Class is never a temporary.
  if (JMEM_PLANTED(config_, kResolvedAgain)) return type;
  const Class& recorded = *loader.dictionary_.emplace(type.name(), &type).first->second;
  LoaderGraph::add_dependency(loader, recorded.loader());
  return recorded;
}

Result<const Class*> ClassTable::handle_class(Handle handle) {
  std::atomic<const Class*>& link = handle_classes_[static_cast<std::size_t>(handle)];
  if (const Class* known = link.load()) return known;
  const std::lock_guard lock(mutex_);
  if (const Class* known = link.load()) return known;
  constexpr Kind kAddress[] = {Kind::kLong};
  const std::string_view name = handle == Handle::kLoader ? "java.lang.ClassLoader" : "java.lang.Class";
  const Result<const Class*> added =
      define_locked({.name = name, .fields = kAddress, .flags = {.is_final = true}}, object_class_);
  if (added.ok()) link.store(added.value());
  return added;
}

ClassLoader& ClassTable::add_loader(Ref object, ClassLoader& parent, std::shared_ptr<ClassSource> source) {
  const std::lock_guard lock(mutex_);
  return graph_.add_loader(object, parent, std::move(source));
}

bool ClassTable::install_code(const MethodInfo& method, std::span<const std::byte> code) {
  const std::lock_guard lock(mutex_);
  if (compiled_code(method) != nullptr) return true;
  const Result<std::byte*> room = method.owner->loader().code_arena_.allocate(code.size());
  if (!room.ok()) return false;
  std::ranges::copy(code, room.value());
  std::atomic_ref(method.compiled_code).store(room.value(), std::memory_order_release);
  return true;
}

MetadataUsage ClassTable::usage() const {
  const std::lock_guard lock(mutex_);
  return graph_.usage();
}

bool ClassTable::is_unloading_due() const {
  const std::lock_guard lock(mutex_);
  return graph_.is_unloading_due();
}

std::vector<const Class*> ClassTable::loaded_classes() const {
  const std::lock_guard lock(mutex_);
  return graph_.classes();
}

bool ClassTable::contains(ClassId id) const { return graph_.contains(id); }

void ClassTable::verify() const {
  const std::lock_guard lock(mutex_);
  graph_.verify_locked();
}

}  // namespace jmem
