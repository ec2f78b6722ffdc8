#include "jmem/heap/address_map.hpp"

#include "jmem/object/layout.hpp"
#include "jmem/support/virtual_memory.hpp"

namespace jmem {

static_assert(3 * Config::kLargestHeapBytes + kMiB <= kWordBytes << 32, "a Ref must reach every space");

AddressMap::AddressMap(const Config& resolved, std::size_t layout_count) : total_bytes(VirtualMemory::kGranuleBytes) {
  const auto append = [this](std::size_t size_bytes) {
    const std::size_t start = total_bytes / kWordBytes;
    total_bytes += align_up(size_bytes + kGapBytes, VirtualMemory::kGranuleBytes);
    return WordRange{start, start + words_for(size_bytes)};
  };
  large = append(resolved.max_heap_bytes);
  old = append(resolved.max_heap_bytes + (resolved.use_free_lists ? resolved.young_bytes : 0));
  survivors[0] = append(resolved.survivor_limit_bytes());
  eden = append(resolved.eden_limit_bytes());
  survivors[1] = append(resolved.survivor_limit_bytes());
  live_map = append(total_bytes / kWordBytes / kLiveMapEntryWords * kLiveMapEntryBytes);
  // A collection pushes each object at most once, and an object has at least one word.
  work_stack = append(resolved.max_heap_bytes / kWordBytes * sizeof(Ref));
  handles = append(resolved.use_handles ? resolved.max_heap_bytes / kWordBytes * sizeof(Ref) : 0);
  layouts = append(layout_count * sizeof(Layout));
}

}  // namespace jmem
