#pragma once

#include <sys/mman.h>

#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck {

// One T that a process shares with the children that it forks afterwards. It starts as all zero bytes, without a
// constructor, and only the pages that are touched take memory.
template <class T>
class SharedMemory {
 public:
  // Throws std::system_error.
  SharedMemory()
      : memory_(mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    checked(memory_ == MAP_FAILED ? -1 : 0, "cannot map shared memory");
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(memory_, sizeof(T)); }

  // In this process alone.
  void forbid_writing() const { mprotect(memory_, sizeof(T), PROT_READ); }

  T* operator->() const { return static_cast<T*>(memory_); }
  T& operator*() const { return *static_cast<T*>(memory_); }

 private:
  void* memory_;
};

}  // namespace jmemcheck
