// Reads a plain or gzip file from start to end through a small buffer, so that its size costs no memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct gzFile_s;

namespace jmemcheck::heap_dump {

inline std::uint64_t big_endian(const std::uint8_t* bytes, std::size_t width_bytes) {
  const auto word = [](const std::uint8_t* at) {
    return std::uint32_t{at[0]} << 24 | std::uint32_t{at[1]} << 16 | std::uint32_t{at[2]} << 8 | at[3];
  };
  if (width_bytes == 8) return std::uint64_t{word(bytes)} << 32 | word(bytes + 4);
  if (width_bytes == 4) return word(bytes);
  return width_bytes == 2 ? bytes[0] << 8 | bytes[1] : bytes[0];
}

// Reading past the end throws DumpError.
class ByteStream {
 public:
  explicit ByteStream(const std::string& path);
  // Of a plain file that is in memory already.
  explicit ByteStream(std::span<const std::uint8_t> file)
      : file_(nullptr, nullptr), buffer_(file.begin(), file.end()), end_(file.size()) {}

  std::uint64_t offset_bytes() const { return buffer_offset_bytes_ + next_; }
  bool at_end() { return next_ == end_ && !refill(1); }

  // Valid until the next read. The buffer grows to `count`, so the caller must have bounded it.
  const std::uint8_t* take(std::size_t count) {
    if (end_ - next_ < count && !refill(count)) throw_truncated();
    next_ += count;
    return buffer_.data() + (next_ - count);
  }

  void skip(std::uint64_t count) {
    while (count > end_ - next_) {
      count -= end_ - next_;
      next_ = end_;
      if (!refill(1)) throw_truncated();
    }
    next_ += count;
  }

  std::uint64_t number(std::size_t width_bytes) { return big_endian(take(width_bytes), width_bytes); }
  std::uint8_t u1() { return *take(1); }
  std::uint16_t u2() { return static_cast<std::uint16_t>(number(2)); }
  std::uint32_t u4() { return static_cast<std::uint32_t>(number(4)); }

 private:
  // Returns whether `count` bytes are now available.
  bool refill(std::size_t count);
  [[noreturn]] void throw_truncated() const;

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<std::uint8_t> buffer_;
  std::uint64_t buffer_offset_bytes_ = 0;
  std::size_t next_ = 0;  // next_ <= end_ <= buffer_.size()
  std::size_t end_ = 0;
};

}  // namespace jmemcheck::heap_dump
