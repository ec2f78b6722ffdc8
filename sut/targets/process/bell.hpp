#pragma once

#include <poll.h>
#include <sys/eventfd.h>

#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck {

// A signal between a process and the children that it forks afterwards. What one wrote to shared memory before it rang,
// the other sees once it has heard that.
class Bell {
 public:
  // Throws std::system_error.
  Bell()
      : event_(above_standard_streams(
            Descriptor(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot create an event")))) {}

  void ring() const { eventfd_write(event_.number(), 1); }

  // Whether it was rung since it was last heard.
  bool hear() const {
    eventfd_t rings = 0;
    return eventfd_read(event_.number(), &rings) == 0;
  }

  void await() const {
    for (pollfd event{event_.number(), POLLIN, 0}; !hear();) {
      poll(&event, 1, -1);
    }
  }

  int descriptor() const { return event_.number(); }

 private:
  Descriptor event_;
};

}  // namespace jmemcheck
