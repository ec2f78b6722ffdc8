// The framing of an HPROF file, written through a buffer of bounded size.
//
//   file     | "JAVA PROFILE 1.0.2" 0 | u4 size of an id | u8 time | records ... |
//   record   | u1 tag | u4 time | u4 length | body |
//
// Numbers are big-endian. The heap is a series of segment records, and no item of it spans two.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace jmem {

class HprofOutput {
 public:
  static constexpr std::size_t kIdBytes = 8;
  enum class Tag : std::uint8_t { kString = 1, kLoadClass = 2, kStackTrace = 5, kSegment = 0x1C, kEnd = 0x2C };

  // Writes the file's header.
  explicit HprofOutput(int descriptor);

  // Exactly `size_bytes` must follow each of these two.
  void begin_record(Tag tag, std::size_t size_bytes);
  void begin_heap_item(std::size_t size_bytes);

  void number(std::uint64_t value, std::size_t width_bytes) {
    if (size_ + sizeof value > buffer_.size()) [[unlikely]] {
      flush();
    }
    store(size_, value, width_bytes);
    size_ += width_bytes;
  }
  void id(std::uint64_t value) { number(value, kIdBytes); }
  void text(std::string_view bytes);

  // Ends the heap and the file. Returns the errno of the first write that failed, or 0.
  int finish();

 private:
  void store(std::size_t at, std::uint64_t value, std::size_t width_bytes) {
    for (std::size_t i = 0; i < width_bytes; ++i)
      buffer_[at + i] = static_cast<char>(value >> 8 * (width_bytes - 1 - i));
  }
  void flush();

  const int descriptor_;
  int error_ = 0;
  std::vector<char> buffer_;
  std::size_t size_ = 0;
  // Where the body of the open segment starts in the buffer, or 0. Its length can change until it is flushed.
  std::size_t segment_start_ = 0;
};

}  // namespace jmem
