#include "model/hprof/byte_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "model/hprof/dump_error.hpp"

namespace jmemcheck::heap_dump {

constexpr std::size_t chunk_bytes = 128 << 10;

ByteStream::ByteStream(const std::string& path) : file_(gzopen(path.c_str(), "rbe"), gzclose), buffer_(chunk_bytes) {
  if (!file_) throw std::system_error(errno, std::generic_category(), "cannot open the file");
  gzbuffer(file_.get(), chunk_bytes / 4);
}

bool ByteStream::refill(std::size_t count) {
  if (!file_) return false;
  std::memmove(buffer_.data(), buffer_.data() + next_, end_ - next_);
  buffer_offset_bytes_ += next_;
  end_ -= next_;
  next_ = 0;
  if (buffer_.size() < count) buffer_.resize(count);
  while (end_ < count) {
    const int got = gzread(file_.get(), buffer_.data() + end_, std::min(chunk_bytes, buffer_.size() - end_));
    if (got > 0) {
      end_ += got;
      continue;
    }
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_OK) return false;
    if (status == Z_ERRNO) throw std::system_error(errno, std::generic_category(), "cannot read the file");
    throw DumpError(buffer_offset_bytes_ + end_,
                    status == Z_BUF_ERROR ? "the gzip data is truncated" : "the gzip data is damaged");
  }
  return true;
}

void ByteStream::throw_truncated() const { throw DumpError(buffer_offset_bytes_ + end_, "the dump is truncated"); }

}  // namespace jmemcheck::heap_dump
