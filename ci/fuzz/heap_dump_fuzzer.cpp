// Any bytes are a dump whose analysis adds up, or a DumpError.

#include <cstdlib>

#include "model/hprof/dump_error.hpp"
#include "stress/heap_dump/analysis.hpp"
#include "stress/heap_dump/tests/memory_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jmemcheck::heap_dump;
  const MemoryFile file({reinterpret_cast<const char*>(data), size});
  try {
    const Analysis analysis = analyse(read_heap_dump(file.path()));
    std::uint64_t held_bytes = 0;
    for (const Holder& holder : analysis.holders) held_bytes += holder.retained.bytes;
    if (held_bytes > analysis.live.bytes || analysis.live.bytes > analysis.all.bytes || analysis.diagnoses.empty())
      std::abort();
  } catch (const DumpError&) {
    return 0;
  }
  return 0;
}
