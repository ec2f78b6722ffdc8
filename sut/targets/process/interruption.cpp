#include "sut/targets/process/interruption.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t signal_arrived = 0;

}  // namespace

void catch_interruptions() {
  for (const int signal : interrupting_signals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      action.sa_handler = [](int) { signal_arrived = 1; };
      action.sa_flags = SA_RESTART | SA_RESETHAND;
      sigaction(signal, &action, nullptr);
    }
  }
}

bool interrupted() { return signal_arrived != 0; }

void throw_if_interrupted() {
  if (interrupted()) {
    throw Interrupted();
  }
}

void forget_interruption() { signal_arrived = 0; }

void poll_interruptibly(std::span<pollfd> descriptors, std::chrono::nanoseconds timeout) {
  // The signals are held back from the test of the flag until ppoll() sleeps.
  sigset_t held;
  sigset_t usual;
  sigemptyset(&held);
  for (const int signal : interrupting_signals) {
    sigaddset(&held, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held, &usual);
  const std::int64_t nanoseconds = std::max<std::int64_t>(timeout.count(), 0);
  const timespec limit{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  const int ready = interrupted() ? 0 : ppoll(descriptors.data(), descriptors.size(), &limit, &usual);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  throw_if_interrupted();
  if (errno != EINTR) {
    checked(ready, "cannot wait for a process");
  }
}

}  // namespace jmemcheck
