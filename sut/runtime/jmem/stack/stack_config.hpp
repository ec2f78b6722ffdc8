#pragma once

#include <cstddef>

#include "jmem/support/units.hpp"

namespace jmem {

struct StackConfig {
  static constexpr std::size_t kSmallestBytes = 16 * kKiB;
  static constexpr std::size_t kLargestBytes = kGiB;

  // -Xss: the most that one thread's JVM stack may hold. Going past it is a StackOverflowError.
  std::size_t limit_bytes = kMiB;
  // The same for a separate native method stack.
  std::size_t native_limit_bytes = 256 * kKiB;

  // A fixed stack takes its whole limit from Config::max_thread_stacks_bytes when it is created, a growable one as it
  // fills.
  bool growable = false;
  // Native frames lie among the Java frames, under their limit.
  bool merged = false;
};

}  // namespace jmem
