// Reads and writes of a file descriptor, as a channel does them. The thread blocks in a safe region, so others go on
// collecting. That may move any array, so an array's bytes are staged in native memory; a buffer's are used in place.
//
// `holder` is a direct buffer, whose remaining bytes are used and whose position advances, or a byte array, which is
// used from `array_offset` on. Each function makes one successful system call and gives the number of bytes that it
// moved, which may be fewer than there are, and is 0 at the end of a file.
#pragma once

#include <cstdint>

#include "jmem/threads/thread.hpp"

namespace jmem {

// A value of errno.
enum class Errno : int {};
[[noreturn, gnu::cold]] void abort_on_unhandled(Errno error);

// The most that one call moves to or from an array.
inline constexpr std::size_t kMostStagedBytes = kMiB;

Result<std::int32_t, Errno> channel_read(Thread& thread, int descriptor, Ref holder, std::int32_t array_offset = 0);
Result<std::int32_t, Errno> channel_write(Thread& thread, int descriptor, Ref holder, std::int32_t array_offset = 0);

}  // namespace jmem
