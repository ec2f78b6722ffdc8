#include "jmem/stack/removed_objects.hpp"

#include "jmem/threads/roots.hpp"

namespace jmem {

void write_variable(Thread& thread, Ref object, std::uint32_t position, Value value) {
  const Class& type = thread.class_of(object);
  const auto index = static_cast<std::int32_t>(position);
  if (value.type == ValueType::kReference) {
    type.is_array() ? thread.set_element<Ref>(object, index, value.as_ref())
                    : thread.set<Ref>(object, type.field(position), value.as_ref());
  } else {
    type.is_array() ? thread.set_element_bits(object, index, value.bits)
                    : thread.set_bits(object, type.field(position), value.bits);
  }
}

Result<Ref> materialise(JvmStack& stack, const RemovedObject& removed) {
  Thread& thread = stack.thread();
  const Class& type = *removed.type;
  const Result<Ref> created = type.is_array() ? thread.new_array(type, removed.length) : thread.new_instance(type);
  if (!created.ok()) return created;
  const Local object(thread, created.value());
  for (const auto [position, local] : removed.variables) {
    Value value = stack.current_frame()->local(local);
    if (JMEM_PLANTED(thread.runtime().config(), kNarrowMaterialisation)) value.bits &= 0xffffffff;
    write_variable(thread, object, position, value);
  }
  if (removed.is_locked && !JMEM_PLANTED(thread.runtime().config(), kElidedLockForgotten)) {
    if (const Error error = stack.enter_monitor(object); error != Error::kNone) return error;
  }
  return object.get();
}

}  // namespace jmem
