#include <map>
#include <optional>

#include "sut/targets/in_process/primitives.hpp"
#include "sut/targets/native/class_area.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Class;
using jmem::Ref;
using jmem::Result;

const jvm::LoadedClassFile& cached_file(std::int64_t name, std::int64_t seed) {
  static std::array<std::array<std::optional<jvm::LoadedClassFile>, op::class_seed_count>, op::class_name_count> files;
  std::optional<jvm::LoadedClassFile>& file = files[name][seed];
  return file ? *file : file.emplace(jvm::loaded_class_file(name, seed));
}

const std::string& cached_damaged_file(std::int64_t name, op::DefineDamaged::Damage damage) {
  thread_local std::map<std::pair<std::int64_t, op::DefineDamaged::Damage>, std::string> files;
  std::string& file = files[{name, damage}];
  if (file.empty()) {
    file = jvm::damaged_class_file(name, damage);
  }
  return file;
}

jmem::ClassLoader* loader_in(NativeMachine& machine, Slot slot) {
  jmem::ClassLoader* const loader = loader_behind(machine.memory.thread(), machine[slot]);
  return usable(loader) != nullptr ? loader : nullptr;
}

const Class* if_usable(const Class* type) {
  return type != nullptr && usable(&type->loader()) != nullptr ? type : nullptr;
}

const Class* class_in(NativeMachine& machine, Slot slot) {
  return if_usable(class_behind(machine.memory.thread(), machine[slot]));
}

// The class of an instance, or the element type of an array.
const Class* class_of_object_in(NativeMachine& machine, Slot slot) {
  const Class* type = machine[slot] == jmem::kNull ? nullptr : &machine.memory.thread().class_of(machine[slot]);
  while (type != nullptr && type->is_array()) {
    type = type->element_class();
  }
  return if_usable(type);
}

// Ends the operation if there is an error.
template <class T>
bool failed_in(const jmem::ClassLoader& loader, const Result<T>& result, NativeMachine& machine) {
  if (result.ok()) {
    return false;
  }
  const NativeMemory::Created thrown = NativeMemory::thrown(result.error());
  *usable(&loader)->is_spoilt = thrown.outcome == Outcome::out_of_memory;
  machine.finish_allocating(thrown);
  return true;
}

void execute_in(const op::NewOfClass& op, const Class& type, NativeMachine& machine) {
  machine.yield(op.to, NativeMemory::created(create(machine.memory.thread(), type, op.dimensions.value)));
}

void execute_in(const op::InstanceOf& op, const Class& type, NativeMachine& machine) {
  machine.out.value(machine.memory.thread().is_instance_of(machine[op.object], type) ? 1 : 0);
  machine.out.finish();
}

void execute_in(const op::GetStatic& op, const Class& type, NativeMachine& machine) {
  machine.out.value(in_process::widen(op.kind.kind(), get_static_bits(type.statics()[op.kind.code])));
  machine.out.finish();
}

void execute_in(const op::PutStatic& op, const Class& type, NativeMachine& machine) {
  set_static_bits(type.statics()[op.kind.code], op.value.bits);
  machine.out.finish();
}

void execute_in(const op::GetStaticRef& op, const Class& type, NativeMachine& machine) {
  machine.yield(op.to, jmem::get_static<Ref>(type.statics().back()));
}

void execute_in(const op::PutStaticRef& op, const Class& type, NativeMachine& machine) {
  jmem::set_static<Ref>(type.statics().back(), machine[op.from]);
  machine.out.finish();
}

void execute_in(const op::LoadConstant& op, const Class& type, NativeMachine& machine) {
  machine.out.value(constant_of(type, op.kind.kind()));
  machine.out.finish();
}

void execute_in(const op::Resolve& op, const Class& type, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  const Result<Word> result = use_reference(thread, type, op.class_name.value, op.use.value);
  if (failed_in(type.loader(), result, machine)) {
    return;
  }
  const Result<const Class*> found = resolve_name(thread, type, op.class_name.value);
  if (failed_in(type.loader(), found, machine)) {
    return;
  }
  Word parents = 0;
  const jmem::ClassLoader* loader = &type.loader();
  for (; loader != nullptr && loader != &found.value()->loader(); loader = loader->parent()) {
    ++parents;
  }
  machine.out.value(loader == nullptr ? ~Word{0} : parents);
  machine.out.value(result.value());
  machine.yield(op.to, NativeMemory::created(class_object(thread, *found.value())));
}

void execute_in(const op::WatchClass& op, const Class& /*type*/, NativeMachine& machine) {
  auto& area = machine.area<ClassArea>();
  area.watches[op.watch.value] = machine[op.type];
  area.is_watching[op.watch.value] = true;
  machine.out.finish();
}

}  // namespace

template <class Op>
  requires requires(const Op& op, const Class& type, NativeMachine& machine) { execute_in(op, type, machine); }
void execute(const Op& op, NativeMachine& machine) {
  if (const Class* const type = class_in(machine, op.type); machine.applicable(type != nullptr)) {
    execute_in(op, *type, machine);
  }
}

void execute(const op::NewLoader& op, NativeMachine& machine) {
  const auto loader = new_trace_loader(machine.memory.thread(), loader_in(machine, op.parent));
  machine.yield(op.to, NativeMemory::created(loader.ok() ? Result<Ref>(loader.value()->object()) : loader.error()));
}

void execute(const op::DefineClass& op, NativeMachine& machine) {
  jmem::ClassLoader* const loader = loader_in(machine, op.loader);
  if (!machine.applicable(loader != nullptr)) {
    return;
  }
  jmem::Thread& thread = machine.memory.thread();
  const auto type =
      define_loaded(thread, *loader, op.class_name.value, cached_file(op.class_name.value, op.seed.value));
  const Result<Ref> object = type.ok() ? class_object(thread, *type.value()) : type.error();
  if (!failed_in(*loader, object, machine)) {
    machine.yield(op.to, NativeMemory::created(object));
  }
}

void execute(const op::DefineDamaged& op, NativeMachine& machine) {
  jmem::ClassLoader* const loader = loader_in(machine, op.loader);
  if (!machine.applicable(loader != nullptr)) {
    return;
  }
  const auto damage = static_cast<op::DefineDamaged::Damage>(op.damage.value);
  std::string_view file = cached_damaged_file(op.class_name.value, damage);
  if (damage == op::DefineDamaged::truncated) {
    file = file.substr(0, op.length.value % file.size());
  }
  if (!failed_in(*loader, offer(machine.memory.thread(), *loader, file), machine)) {
    machine.finish_allocating();
  }
}

void execute(const op::ClassOf& op, NativeMachine& machine) {
  if (const Class* const type = class_of_object_in(machine, op.object); machine.applicable(type != nullptr)) {
    machine.yield(op.to, NativeMemory::created(class_object(machine.memory.thread(), *type)));
  }
}

void execute(const op::LoaderOf& op, NativeMachine& machine) {
  const Ref object = machine[op.object];
  if (const Class* const type = class_in(machine, op.object)) {
    machine.yield(op.to, type->loader().object());
  } else if (machine.applicable(class_of_object_in(machine, op.object) != nullptr ||
                                (object != jmem::kNull && machine.memory.type_of(object).is_array()))) {
    machine.yield(op.to, machine.memory.thread().class_of(object).loader().object());
  }
}

void execute(const op::IsLoaded& op, NativeMachine& machine) {
  if (const auto& area = machine.area<ClassArea>(); machine.applicable(area.is_watching[op.watch.value])) {
    machine.out.value(area.watches[op.watch.value] != jmem::kNull ? 1 : 0);
    machine.out.finish();
  }
}

void add_class_handlers(std::vector<NativeMachine::Handler>& handlers) {
  in_process::add_handlers<NativeMemory>(handlers, op::ClassOperations{});
}

}  // namespace jmemcheck::native
