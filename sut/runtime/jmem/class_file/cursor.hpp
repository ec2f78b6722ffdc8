// Bounds-checked, big-endian reading of a class file or of one attribute in it.
//
// Inside the parser an error is thrown; the public functions catch it and return it.
#pragma once

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "jmem/class_file/class_file.hpp"

namespace jmem::class_file {

struct Rejection {
  ClassFileError error;
};

[[noreturn]] inline void reject(std::size_t offset_bytes, std::string message) {
  throw Rejection{{ClassFileError::Kind::malformed, offset_bytes, std::move(message)}};
}

class Cursor {
 public:
  // `name` says in messages what the bytes are, and `start_bytes` is their offset in the file.
  Cursor(ClassFile::Bytes bytes, std::string_view name, std::size_t start_bytes = 0)
      : rest_(bytes), name_(name), offset_bytes_(start_bytes) {}

  std::size_t offset_bytes() const { return offset_bytes_; }
  ClassFile::Bytes rest() const { return rest_; }

  ClassFile::Bytes bytes(std::size_t count) {
    if (count > rest_.size()) reject_truncation(name_, offset_bytes_, count, rest_.size());
    const ClassFile::Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    offset_bytes_ += count;
    return taken;
  }

  std::uint8_t u1() { return bytes(1)[0]; }
  std::uint16_t u2() { return be16toh(raw<std::uint16_t>()); }
  std::uint32_t u4() { return be32toh(raw<std::uint32_t>()); }
  std::uint64_t u8() { return be64toh(raw<std::uint64_t>()); }

  // Takes the next `count` bytes as a cursor of their own.
  Cursor section(std::size_t count, std::string_view name) {
    const std::size_t start_bytes = offset_bytes_;
    return {bytes(count), name, start_bytes};
  }

  void expect_end() const {
    if (!rest_.empty()) {
      reject(offset_bytes_, std::to_string(rest_.size()) + " extra bytes at the end of " + std::string(name_));
    }
  }

 private:
  template <typename Number>
  Number raw() {
    Number number = 0;
    std::memcpy(&number, bytes(sizeof number).data(), sizeof number);
    return number;
  }

  // Static, so that a cursor can stay in registers.
  [[noreturn, gnu::noinline]] static void reject_truncation(std::string_view name, std::size_t offset_bytes,
                                                            std::size_t count, std::size_t left) {
    reject(offset_bytes, std::string(name) + " is truncated: the next item takes " + std::to_string(count) +
                             " bytes, and " + std::to_string(left) + " are left");
  }

  ClassFile::Bytes rest_;
  std::string_view name_;
  std::size_t offset_bytes_;
};

}  // namespace jmem::class_file
