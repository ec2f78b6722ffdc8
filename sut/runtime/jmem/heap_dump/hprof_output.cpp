#include "jmem/heap_dump/hprof_output.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "jmem/support/units.hpp"

namespace jmem {

HprofOutput::HprofOutput(int descriptor) : descriptor_(descriptor), buffer_(64 * kKiB) {
  using namespace std::chrono;
  text("JAVA PROFILE 1.0.2");
  number(0, 1);
  number(kIdBytes, 4);
  number(duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count(), 8);
}

void HprofOutput::begin_record(Tag tag, std::size_t size_bytes) {
  segment_start_ = 0;
  number(static_cast<std::uint8_t>(tag), 1);
  number(0, 4);
  number(size_bytes, 4);
}

void HprofOutput::begin_heap_item(std::size_t size_bytes) {
  if (segment_start_ != 0 && size_ + size_bytes <= buffer_.size()) {
    store(segment_start_ - 4, size_ - segment_start_ + size_bytes, 4);
    return;
  }
  flush();
  begin_record(Tag::kSegment, size_bytes);
  segment_start_ = size_;
}

void HprofOutput::text(std::string_view bytes) {
  while (!bytes.empty()) {
    if (size_ == buffer_.size()) flush();
    const std::size_t taken = bytes.copy(buffer_.data() + size_, buffer_.size() - size_);
    size_ += taken;
    bytes.remove_prefix(taken);
  }
}

int HprofOutput::finish() {
  begin_record(Tag::kEnd, 0);
  flush();
  return error_;
}

void HprofOutput::flush() {
  for (std::size_t done = 0; done < size_ && error_ == 0;) {
    const ssize_t written = write(descriptor_, buffer_.data() + done, size_ - done);
    if (written >= 0) {
      done += written;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  size_ = segment_start_ = 0;
}

}  // namespace jmem
