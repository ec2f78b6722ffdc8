#include "jmem/threads/object_access.hpp"

#include <bit>
#include <cstring>

namespace jmem {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow value is the first bytes of its 64 bits");

// Each size is a constant in its own branch, so that the copy is one instruction.
void copy_primitive(void* to, const void* from, Kind kind) {
  JMEM_DCHECK(kind != Kind::kReference, "a reference has no bits to read or write");
  switch (log2_size_bytes(kind)) {
    case 0:
      std::memcpy(to, from, 1);
      break;
    case 1:
      std::memcpy(to, from, 2);
      break;
    case 2:
      std::memcpy(to, from, 4);
      break;
    default:
      std::memcpy(to, from, 8);
  }
}

}  // namespace

std::uint64_t ObjectAccess::get_bits(Ref object, Field field) const {
  std::uint64_t bits = 0;
  copy_primitive(&bits, field_address(object, field), field.kind);
  return bits;
}

void ObjectAccess::set_bits(Ref object, Field field, std::uint64_t bits) {
  copy_primitive(field_address(object, field), &bits, field.kind);
}

std::uint64_t ObjectAccess::get_element_bits(Ref array, std::int32_t index) const {
  assert_has_element(array, index);
  std::uint64_t bits = 0;
  copy_primitive(&bits, element_address(array, index), class_of(array).element_kind());
  return bits;
}

void ObjectAccess::set_element_bits(Ref array, std::int32_t index, std::uint64_t bits) {
  assert_has_element(array, index);
  copy_primitive(element_address(array, index), &bits, class_of(array).element_kind());
}

Error ObjectAccess::array_copy(Ref source, std::int32_t source_index, Ref destination, std::int32_t destination_index,
                               std::int32_t count) {
  if (source == kNull || destination == kNull) return Error::kNullPointer;
  const Class& from = class_of(source);
  const Class& to = class_of(destination);
  if (!from.is_array() || !to.is_array() || from.element_kind() != to.element_kind()) return Error::kArrayStore;
  if (source_index < 0 || destination_index < 0 || count < 0 || count > length(source) - source_index ||
      count > length(destination) - destination_index) {
    return Error::kIndexOutOfBounds;
  }
  if (from.element_kind() == Kind::kReference) {
    return copy_references(source, source_index, destination, destination_index, count);
  }
  std::memmove(element_address(destination, destination_index), element_address(source, source_index),
               count * size_bytes(from.element_kind()));
  return Error::kNone;
}

Error ObjectAccess::copy_references(Ref source, std::int32_t source_index, Ref destination,
                                    std::int32_t destination_index, std::int32_t count) {
  const Ref* const from = memory_.elements<Ref>(source).data() + source_index;
  Ref* const to = memory_.elements<Ref>(destination).data() + destination_index;
  const bool skip_barrier = JMEM_PLANTED(config_, kCopyBarrier);

  if (!class_of(source).is_subclass_of(class_of(destination))) {
    // The classes differ, so the arrays do and the ranges cannot overlap.
    for (std::int32_t i = 0; i < count; ++i) {
      const Ref value = from[i];
      if (check_store(destination, value) != Error::kNone) return Error::kArrayStore;
      store(destination, to[i], value, skip_barrier);
    }
  } else if (is_young(destination)) {
    std::memmove(to, from, count * sizeof(Ref));
  } else if (to <= from) {
    for (std::int32_t i = 0; i < count; ++i) store(destination, to[i], from[i], skip_barrier);
  } else {
    for (std::int32_t i = count - 1; i >= 0; --i) store(destination, to[i], from[i], skip_barrier);
  }
  return Error::kNone;
}

void ObjectAccess::copy_contents(Ref source, Ref fresh) {
  const Layout& layout = memory_.layout(fresh);
  std::size_t content_words = memory_.size_words(fresh, layout) - 1;
  if (JMEM_PLANTED(config_, kShortClone)) content_words = saturating_sub(content_words, 1);
  std::memcpy(memory_.address(fresh) + sizeof(Header), memory_.address(source) + sizeof(Header),
              content_words * kWordBytes);
  if (is_young(fresh) || JMEM_PLANTED(config_, kCloneBarrier)) return;
  memory_.for_each_slot(fresh, layout, [&](Ref& slot) { write_barrier(fresh, slot, kNull, slot); });
}

}  // namespace jmem
