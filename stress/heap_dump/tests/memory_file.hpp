#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace jmemcheck::heap_dump {

// Gives bytes a path without touching a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("dump", MFD_CLOEXEC)) {
    if (write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes))
      throw std::system_error(errno, std::generic_category());
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace jmemcheck::heap_dump
