// Owned file descriptors, and the one way in which failed system calls become exceptions.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace jmemcheck {

// Passes on the result of a system call. Throws std::system_error, with `failure` before the reason, if it is negative.
template <class Result>
Result checked(Result result, const char* failure) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), failure);
  }
  return result;
}

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }

  // -1 if there is none, which poll() skips.
  int number() const { return number_; }

 private:
  int number_ = -1;
};

// A parent that was started with a standard stream closed is given that number, which the child then overwrites.
inline Descriptor above_standard_streams(Descriptor descriptor) {
  if (descriptor.number() > STDERR_FILENO) {
    return descriptor;
  }
  return Descriptor(
      checked(fcntl(descriptor.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "cannot duplicate a descriptor"));
}

}  // namespace jmemcheck
