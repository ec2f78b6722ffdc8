#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace jmemcheck::heap_dump {

// A dump is truncated, damaged or past a limit. In a gzip file the offset counts uncompressed bytes.
class DumpError : public std::runtime_error {
 public:
  DumpError(std::uint64_t offset_bytes, const std::string& cause)
      : std::runtime_error("at byte " + std::to_string(offset_bytes) + ": " + cause), offset_bytes_(offset_bytes) {}

  std::uint64_t offset_bytes() const { return offset_bytes_; }

 private:
  std::uint64_t offset_bytes_;
};

}  // namespace jmemcheck::heap_dump
