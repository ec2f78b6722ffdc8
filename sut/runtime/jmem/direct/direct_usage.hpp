// What direct memory tells about itself.
#pragma once

#include <cstddef>

namespace jmem {

struct DirectUsage {
  std::size_t buffers = 0;  // those with a capacity above 0 that no collection has found dead; views do not count
  std::size_t used_bytes = 0;
  std::size_t limit_bytes = 0;
  std::size_t idle_bytes = 0;    // released and kept for reuse; not charged
  std::size_t staged_bytes = 0;  // that I/O has copied so far, because they were on the heap
};

}  // namespace jmem
