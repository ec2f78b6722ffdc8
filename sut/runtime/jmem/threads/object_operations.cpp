#include "jmem/threads/object_operations.hpp"

#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

// Recurses once for each dimension, so at most 255 deep.
Result<Ref> new_nested_arrays(Thread& thread, const Class& type, std::span<const std::int32_t> lengths) {
  const Result<Ref> outer = thread.new_array(type, lengths.front());
  if (!outer.ok() || lengths.size() == 1) return outer;
  const Local array(thread, outer.value());
  for (std::int32_t i = 0; i < lengths.front(); ++i) {
    if (JMEM_PLANTED(thread.runtime().config(), kSharedSubArrays) && i > 0) {
      thread.set_element<Ref>(array, i, thread.get_element<Ref>(array, 0));
      continue;
    }
    const bool is_stale = JMEM_PLANTED(thread.runtime().config(), kStaleEmptyRow) && lengths[1] == 0;
    const Result<Ref> row =
        new_nested_arrays(thread, *type.element_class(), is_stale ? lengths.first(1) : lengths.subspan(1));
    if (!row.ok()) return row;
    thread.set_element<Ref>(array, i, row.value());
  }
  return array.get();
}

}  // namespace

Result<Ref> new_multi_array(Thread& thread, const Class& type, std::span<const std::int32_t> lengths) {
  JMEM_CHECK(!lengths.empty() && lengths.size() <= type.dimensions(), "{} lengths were given for {}", lengths.size(),
             type.name());
  for (const std::int32_t length : lengths) {
    if (length < 0) return Error::kNegativeArraySize;
    if (JMEM_PLANTED(thread.runtime().config(), kInnerDimension) && length == 0) break;
  }
  return new_nested_arrays(thread, type, lengths);
}

Result<Ref> clone(Thread& thread, Ref object) {
  if (object == kNull) return Error::kNullPointer;
  const Class& type = thread.class_of(object);
  if (!type.is_cloneable()) return Error::kCloneNotSupported;
  const Local original(thread, object);
  const Result<Ref> copy = type.is_array() ? thread.new_array(type, thread.length(object)) : thread.new_instance(type);
  if (copy.ok()) thread.copy_contents(original, copy.value());
  return copy;
}

}  // namespace jmem
