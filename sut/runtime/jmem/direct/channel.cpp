#include "jmem/direct/channel.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "jmem/direct/direct_buffer.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

enum class Direction : bool { kRead, kWrite };
using Moved = Result<std::int32_t, Errno>;

Moved call_system(Thread& thread, int descriptor, Direction direction, std::span<std::byte> bytes) {
  const SafeRegion blocking(thread);
  for (;;) {
    const ssize_t moved = direction == Direction::kRead ? read(descriptor, bytes.data(), bytes.size())
                                                        : write(descriptor, bytes.data(), bytes.size());
    if (moved >= 0) return static_cast<std::int32_t>(moved);
    if (errno != EINTR) return static_cast<Errno>(errno);
  }
}

// `bytes_now()` says where the bytes lie, before and after the call.
template <typename Locate>
Moved call_with_copy(Thread& thread, int descriptor, Direction direction, Locate bytes_now) {
  std::vector<std::byte> copy(std::min(bytes_now().size(), kMostStagedBytes));
  if (direction == Direction::kWrite) std::copy_n(bytes_now().begin(), copy.size(), copy.begin());
  const Moved moved = call_system(thread, descriptor, direction, copy);
  if (!moved.ok()) return moved;
  if (direction == Direction::kRead) std::copy_n(copy.begin(), moved.value(), bytes_now().begin());
  thread.runtime().parts().direct_memory.note_staged(moved.value());
  return moved;
}

Moved transfer(Thread& thread, int descriptor, Direction direction, Ref object, std::int32_t array_offset) {
  // The root also keeps a buffer's contents from being released during the call.
  const Local holder(thread, object);
  if (!is_direct_buffer(thread, holder)) {
    JMEM_CHECK(holder != kNull && thread.class_of(holder).name() == "[B", "I/O needs a direct buffer or a byte array");
    if (array_offset < 0 || array_offset > thread.length(holder)) return Errno{EINVAL};
    return call_with_copy(thread, descriptor, direction,
                          [&] { return std::as_writable_bytes(thread.elements<char>(holder).subspan(array_offset)); });
  }

  const std::span<std::byte> bytes = DirectBuffer(thread, holder).remaining();
  const Moved moved = JMEM_PLANTED(thread.runtime().config(), kStagedDirectIo)
                          ? call_with_copy(thread, descriptor, direction, [&] { return bytes; })
                          : call_system(thread, descriptor, direction, bytes);
  if (!moved.ok()) return moved;
  DirectBuffer buffer(thread, holder);
  // This fails only if another thread has changed the buffer meanwhile.
  if (buffer.set_window(buffer.position() + moved.value(), buffer.limit()) != Error::kNone) {
    return Errno{EINVAL};
  }
  return moved;
}

}  // namespace

void abort_on_unhandled(Errno error) { abort_on_unhandled(std::generic_category().message(static_cast<int>(error))); }

Moved channel_read(Thread& thread, int descriptor, Ref holder, std::int32_t array_offset) {
  return transfer(thread, descriptor, Direction::kRead, holder, array_offset);
}

Moved channel_write(Thread& thread, int descriptor, Ref holder, std::int32_t array_offset) {
  return transfer(thread, descriptor, Direction::kWrite, holder, array_offset);
}

}  // namespace jmem
