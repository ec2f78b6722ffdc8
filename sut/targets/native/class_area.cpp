#include "sut/targets/native/class_area.hpp"

#include "sut/targets/in_process/primitives.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Class;
using jmem::Result;
using Use = op::Resolve::Use;

const jvm::LoadedClassFile& file_of(const Class& type) {
  return *static_cast<TraceLoader*>(type.loader().source())->files[type.name().back() - '0'];
}

}  // namespace

// The probe's abstract superclasses declare nothing that matters here.
Result<const Class*> TraceLoader::find_class(jmem::Thread& thread, jmem::ClassLoader& /*loader*/,
                                             std::string_view name) {
  if (!name.starts_with("probe.")) {
    return jmem::Error::kNoClassDefFound;
  }
  jmem::ClassTable& classes = thread.runtime().classes();
  const Result<const Class*> defined = define_class(thread, {.name = name, .loader = &classes.bootstrap_loader()});
  // Another thread may have been first.
  const Class* const known = classes.find_loaded(classes.bootstrap_loader(), name);
  return known != nullptr ? known : defined;
}

Result<jmem::ClassLoader*> new_trace_loader(jmem::Thread& thread, jmem::ClassLoader* parent) {
  auto source = std::make_shared<TraceLoader>();
  source->is_spoilt = parent != nullptr ? usable(parent)->is_spoilt : std::make_shared<bool>(false);
  return jmem::new_loader(thread, parent, std::move(source));
}

TraceLoader* usable(const jmem::ClassLoader* loader) {
  auto* const source = loader == nullptr ? nullptr : dynamic_cast<TraceLoader*>(loader->source());
  return source != nullptr && !*source->is_spoilt ? source : nullptr;
}

Result<const Class*> offer(jmem::Thread& thread, jmem::ClassLoader& loader, std::string_view file,
                           std::string_view name) {
  return define_class_file(thread, loader, {reinterpret_cast<const std::uint8_t*>(file.data()), file.size()}, name);
}

Result<const Class*> define_loaded(jmem::Thread& thread, jmem::ClassLoader& loader, std::int64_t name,
                                   const jvm::LoadedClassFile& file) {
  const Result<const Class*> type = offer(thread, loader, file.bytes);
  if (type.ok()) {
    usable(&loader)->files[name] = &file;
  }
  return type;
}

Result<jmem::Ref> create(jmem::Thread& thread, const Class& type, std::int64_t dimensions) {
  const jmem::LoaderPin pin(type.loader());
  Result<const Class*> made = &type;
  for (std::int64_t i = 0; i < dimensions && made.ok(); ++i) {
    made = array_class_of(thread, *made.value());
  }
  if (!made.ok()) {
    return made.error();
  }
  return dimensions == 0 ? thread.new_instance(type) : thread.new_array(*made.value(), 0);
}

// The pool holds every narrow kind as an int.
Word constant_of(const Class& type, Kind kind) {
  const Word bits = jmem::RuntimePool(type).number_bits(file_of(type).constants[static_cast<std::size_t>(kind)]);
  return in_process::widen(kind < Kind::integer ? Kind::integer : kind, bits);
}

Result<const Class*> resolve_name(jmem::Thread& thread, const Class& type, std::int64_t name) {
  return jmem::RuntimePool(type).resolve_class(thread, file_of(type).references[name][Use::the_class]);
}

Result<Word> use_reference(jmem::Thread& thread, const Class& type, std::int64_t name, std::int64_t use) {
  const jmem::RuntimePool pool(type);
  const std::size_t index = file_of(type).references[name][use];
  if (use == Use::the_class) {
    return Word{0};
  }
  if (use == Use::static_field || use == Use::missing_field) {
    const Result<jmem::ResolvedField> field = pool.resolve_field(thread, index);
    return field.ok() ? Result<Word>(get_static_bits(*field.value().static_field)) : field.error();
  }
  const Result<const jmem::MethodInfo*> method = pool.resolve_method(thread, index);
  if (!method.ok()) {
    return method.error();
  }
  return constant_of(*method.value()->owner, Kind::long_int) + 2 * constant_of(type, Kind::long_int);
}

ClassArea::ClassArea(NativeMachine& machine) : runtime_(machine.memory.runtime()) { runtime_.add_participant(*this); }

ClassArea::~ClassArea() { runtime_.remove_participant(*this); }

}  // namespace jmemcheck::native
