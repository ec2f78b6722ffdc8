#include "jmem/direct/direct_buffer.hpp"

#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {

Result<Ref> allocate_direct(Thread& thread, std::int32_t capacity) {
  RuntimeParts& parts = thread.runtime().parts();
  if (JMEM_PLANTED(parts.config, kNegativeCapacity)) capacity = std::max(capacity, 0);
  if (capacity < 0) return Error::kIllegalArgument;
  // Readers of heap dumps know a buffer's capacity and its owner by the names that the JDK gives them.
  static constexpr MemberName kNames[] = {{"address", "J"}, {"capacity", "I"},     {"position", "I"},
                                          {"limit", "I"},   {"littleEndian", "Z"}, {"att", "Ljava/lang/Object;"}};
  static_assert(std::size(kNames) == std::size(DirectBuffer::Type::kKinds));
  const auto type = parts.buffer_class.get(thread, "java.nio.DirectByteBuffer", DirectBuffer::Type::kKinds, kNames);
  if (!type.ok()) return type.error();
  // The owner comes first, so that a full heap leaves no contents to take back.
  const Result<Ref> made = thread.new_instance(DirectBuffer::Type(*type.value()));
  if (!made.ok() || capacity == 0) return made;

  const Local owner(thread, made.value());
  std::byte* const contents = parts.direct_memory.allocate(thread, owner, static_cast<std::uint32_t>(capacity));
  if (contents == nullptr) return Error::kDirectMemory;
  DirectBuffer(thread, owner).set_contents(contents, capacity);
  return owner.get();
}

Result<Ref> slice(Thread& thread, Ref buffer, std::int32_t index, std::int32_t length) {
  const DirectBuffer whole(thread, buffer);
  if (!whole.has(index, length)) return Error::kBufferIndex;
  std::byte* const start = whole.bytes().data() + index;
  // A view of a view holds the owner itself, so that no chain of dead views builds up.
  const Ref attachment = whole.field<Ref>(DirectBuffer::kAttachment);
  const Local owner(thread, attachment != kNull ? attachment : buffer);
  const Result<Ref> made = thread.new_instance(thread.class_of(buffer));
  if (!made.ok()) return made;

  DirectBuffer view(thread, made.value());
  view.set_contents(start, length);
  if (!JMEM_PLANTED(thread.runtime().config(), kDetachedView)) view.set_field<Ref>(DirectBuffer::kAttachment, owner);
  return made;
}

bool is_direct_buffer(const Thread& thread, Ref object) {
  return object != kNull && thread.runtime().parts().buffer_class.is(thread.class_of(object));
}

DirectUsage direct_usage(Thread& thread) { return thread.runtime().parts().direct_memory.usage(); }

std::string direct_memory_message(Thread& thread, std::int32_t capacity) {
  const DirectUsage usage = direct_usage(thread);
  return fmt::format("Cannot reserve {} bytes of direct buffer memory (allocated: {}, limit: {})", capacity,
                     usage.used_bytes, usage.limit_bytes);
}

Error DirectBuffer::set_window(std::int32_t position, std::int32_t limit) {
  if (position < 0 || position > limit || limit > capacity()) return Error::kIllegalArgument;
  set_field(kPosition, position);
  set_field(kLimit, limit);
  return Error::kNone;
}

void DirectBuffer::set_contents(std::byte* address, std::int32_t capacity) {
  set_field(kAddress, address);
  set_field(kCapacity, capacity);
  set_field(kPosition, 0);
  set_field(kLimit, capacity);
}

}  // namespace jmem
