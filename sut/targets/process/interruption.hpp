// Turns SIGINT, SIGTERM and SIGHUP into an exception, so that destructors end children and remove files, and the
// caller can keep its results so far.
#pragma once

#include <poll.h>

#include <chrono>
#include <span>
#include <stdexcept>

namespace jmemcheck {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

// From now on the first such signal makes every wait throw, for good. Another, over a second later, ends the process.
// A signal that is being ignored, as under nohup, stays ignored. Forked children inherit all this.
void catch_interruptions();

bool interrupted();
void throw_if_interrupted();

// Lets waits work again, for what must still be done after an interruption, such as rendering a report.
void forget_interruption();

// poll() that throws Interrupted and cannot miss a signal. It may return early with nothing ready.
void poll_interruptibly(std::span<pollfd> descriptors, std::chrono::nanoseconds timeout);

}  // namespace jmemcheck
