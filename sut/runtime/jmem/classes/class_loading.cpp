#include "jmem/classes/class_loading.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "jmem/runtime/runtime.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {
namespace {

using Handle = ClassTable::Handle;

bool is_out_of_metadata(Error error) {
  return error == Error::kMetaspace || error == Error::kClassSpace || error == Error::kPermGenSpace;
}

void unload_if_due(Thread& thread) {
  if (thread.runtime().classes().is_unloading_due()) thread.collect(CollectionKind::kFull);
}

std::size_t classes_ever_defined(Thread& thread) {
  const MetadataUsage usage = thread.runtime().classes().usage();
  return usage.loaded_classes + usage.unloaded_classes;
}

// Repeats `attempt()` after a full collection, and again after one that clears soft references. A refusal counts only
// if no other thread has defined a class meanwhile, since that one may have taken the room and died already.
template <typename Attempt>
Result<const Class*> with_room(Thread& thread, Attempt attempt) {
  Result<const Class*> result = attempt();
  for (bool cleared_soft = false; is_out_of_metadata(result.error());) {
    const std::size_t defined_before = classes_ever_defined(thread);
    thread.collect(CollectionKind::kFull);
    result = attempt();
    if (!is_out_of_metadata(result.error()) || classes_ever_defined(thread) != defined_before) continue;
    if (JMEM_PLANTED(thread.runtime().config(), kMetadataCrash)) std::abort();
    if (std::exchange(cleared_soft, true) || !thread.clear_soft_references()) break;
  }
  return result;
}

Result<Ref> new_handle(Thread& thread, Handle handle) {
  const Result<const Class*> type = with_room(thread, [&] { return thread.runtime().classes().handle_class(handle); });
  if (!type.ok()) return type.error();
  return thread.new_instance(*type.value());
}

void point_at(Thread& thread, Ref handle, const void* target) {
  thread.set<const void*>(handle, thread.class_of(handle).field(0), target);
}

template <typename T>
T* target_of(const Thread& thread, Ref object, Handle handle) {
  if (object == kNull || !thread.runtime().classes().is_handle_class(thread.class_of(object), handle)) return nullptr;
  return thread.get<T*>(object, thread.class_of(object).field(0));
}

// Keeps the loaders of a definition's supertypes alive until the new class does.
class SupertypePins {
 public:
  explicit SupertypePins(const ClassDefinition& definition) : definition_(definition) { each(&ClassLoader::pin); }
  SupertypePins(const SupertypePins&) = delete;
  SupertypePins& operator=(const SupertypePins&) = delete;
  ~SupertypePins() { each(&ClassLoader::unpin); }

 private:
  void each(void (ClassLoader::*change)()) const {
    if (definition_.superclass != nullptr) (definition_.superclass->loader().*change)();
    for (const Class* direct : definition_.interfaces) (direct->loader().*change)();
  }

  const ClassDefinition& definition_;
};

Result<const Class*> load_array_class(Thread& thread, ClassLoader& loader, std::string_view name) {
  const std::size_t dimensions = name.find_first_not_of('[');
  if (dimensions > ClassTable::kMaxDimensions) return Error::kNoClassDefFound;
  const std::string_view element = name.substr(dimensions);
  const std::size_t primitive = element.size() == 1 ? kPrimitiveDescriptors.find(element) : std::string::npos;
  const bool is_primitive = primitive != std::string::npos;
  if (!is_primitive && (!element.starts_with('L') || !element.ends_with(';') || element[1] == '[')) {
    return Error::kNoClassDefFound;
  }
  Result<const Class*> type = is_primitive ? array_class_of(thread, static_cast<Kind>(primitive))
                                           : load_class(thread, loader, element.substr(1, element.size() - 2));
  while (type.ok() && type.value()->dimensions() < dimensions) type = array_class_of(thread, *type.value());
  return type;
}

}  // namespace

class ClassObjects {
 public:
  static std::atomic_ref<Ref> slot(const Class& type) { return std::atomic_ref(type.references_.front()); }
};

Result<ClassLoader*> new_loader(Thread& thread, ClassLoader* parent, std::shared_ptr<ClassSource> source) {
  ClassTable& classes = thread.runtime().classes();
  ClassLoader& delegate = parent != nullptr ? *parent : classes.bootstrap_loader();
  const LoaderPin pin(delegate);
  unload_if_due(thread);
  const Result<Ref> object = new_handle(thread, Handle::kLoader);
  if (!object.ok()) return object.error();
  ClassLoader& loader = classes.add_loader(object.value(), delegate, std::move(source));
  point_at(thread, object.value(), &loader);
  return &loader;
}

Result<const Class*> define_class(Thread& thread, const ClassDefinition& definition) {
  ClassTable& classes = thread.runtime().classes();
  const LoaderPin pin(definition.loader != nullptr ? *definition.loader : classes.bootstrap_loader());
  const SupertypePins supertypes(definition);
  unload_if_due(thread);
  return with_room(thread, [&] { return classes.define(definition); });
}

Result<const Class*> array_class_of(Thread& thread, const Class& element) {
  const LoaderPin pin(element.loader());
  return with_room(thread, [&] { return thread.runtime().classes().array_of(element); });
}

Result<const Class*> array_class_of(Thread& thread, Kind primitive) {
  return with_room(thread, [&] { return thread.runtime().classes().array_of(primitive); });
}

Result<const Class*> load_class(Thread& thread, ClassLoader& loader, std::string_view name) {
  const LoaderPin pin(loader);
  if (name.starts_with('[')) return load_array_class(thread, loader, name);

  // The nearest loader that knows the name, and those below it, which are then asked from the top down.
  ClassTable& classes = thread.runtime().classes();
  std::vector<ClassLoader*> unaware;
  for (ClassLoader* asked = &loader; asked != nullptr; asked = asked->parent()) {
    if (const Class* known = classes.find_loaded(*asked, name)) return &classes.record_loaded(loader, *known);
    if (asked->source() != nullptr) unaware.push_back(asked);
  }
  for (; !unaware.empty(); unaware.pop_back()) {
    ClassLoader& asked = *unaware.back();
    const Result<const Class*> found = asked.source()->find_class(thread, asked, name);
    // Another thread may have defined it meanwhile.
    if (const Class* known = classes.find_loaded(asked, name)) return &classes.record_loaded(loader, *known);
    if (found.ok() && found.value()->name() == name) return &classes.record_loaded(loader, *found.value());
    if (!found.ok() && found.error() != Error::kNoClassDefFound) return found;
  }
  return Error::kNoClassDefFound;
}

std::string binary_name(std::string_view internal_name) {
  std::string name(internal_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

Result<Ref> class_object(Thread& thread, const Class& type) {
  Ref known = ClassObjects::slot(type).load();
  if (known != kNull) return known;
  const LoaderPin pin(type.loader());
  const Result<Ref> made = new_handle(thread, Handle::kClass);
  if (!made.ok()) return made;
  point_at(thread, made.value(), &type);
  type.note_store();
  return ClassObjects::slot(type).compare_exchange_strong(known, made.value()) ? made.value() : known;
}

const Class* class_behind(const Thread& thread, Ref object) {
  return target_of<const Class>(thread, object, Handle::kClass);
}

ClassLoader* loader_behind(const Thread& thread, Ref object) {
  return target_of<ClassLoader>(thread, object, Handle::kLoader);
}

}  // namespace jmem
