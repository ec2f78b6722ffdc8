#include "jmem/stack/host_stack.hpp"

#include <pthread.h>

#include <cstdint>

#include "jmem/support/units.hpp"

namespace jmem {
namespace {

// Enough for a collection, which runs on the stack of the thread that needs it.
constexpr std::uintptr_t kReserveBytes = 128 * kKiB;

// The lowest address of the stack, or 0 if the system does not tell.
std::uintptr_t find_stack_end() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* end = nullptr;
  std::size_t size_bytes = 0;
  pthread_attr_getstack(&attributes, &end, &size_bytes);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(end);
}

}  // namespace

bool host_stack_has_room() {
  thread_local const std::uintptr_t end = find_stack_end();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - end > kReserveBytes;
}

}  // namespace jmem
