#include "sut/targets/process/interruption.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t signal_arrived = 0;
std::atomic<std::int64_t> arrival_nanoseconds = 0;
static_assert(std::atomic<std::int64_t>::is_always_lock_free);

// One request often comes as two signals: `timeout` sends one to the process and one to its group.
void on_signal(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * std::nano::den + time.tv_nsec;
  if (signal_arrived == 0) {
    arrival_nanoseconds = now;
    signal_arrived = 1;
  } else if (now - arrival_nanoseconds > std::nano::den) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catch_interruptions() {
  for (const int signal : interrupting_signals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      action.sa_handler = on_signal;
      action.sa_flags = SA_RESTART;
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
