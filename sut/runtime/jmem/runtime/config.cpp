#include "jmem/runtime/config.hpp"

#include <algorithm>

#include "jmem/object/header.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {
namespace {

constexpr std::size_t kSmallestYoungBytes = kKiB;

std::size_t or_default(std::size_t size_bytes, std::size_t default_bytes) {
  return size_bytes != 0 ? size_bytes : default_bytes;
}

std::size_t whole_words(std::size_t size_bytes) { return std::max(size_bytes / kWordBytes * kWordBytes, kWordBytes); }

}  // namespace

Result<Config, std::string> Config::resolved() const {
  if (max_heap_bytes < kSmallestHeapBytes || max_heap_bytes > kLargestHeapBytes) {
    return fmt::format("the maximum heap size is {} bytes, but must be from {} KiB to {} GiB", max_heap_bytes,
                       kSmallestHeapBytes / kKiB, kLargestHeapBytes / kGiB);
  }
  if ((use_free_lists || use_handles) && max_heap_bytes > kLargestHeapBytes / 2) {
    return fmt::format("the maximum heap size is {} bytes, but with free lists or handles must be at most {} GiB",
                       max_heap_bytes, kLargestHeapBytes / 2 / kGiB);
  }
  if (use_handles && !kHandlesBuilt) return std::string("handles need a library compiled with JMEM_HANDLES");
  if (initial_heap_bytes > max_heap_bytes) {
    return fmt::format("the initial heap size ({} bytes) is larger than the maximum heap size ({} bytes)",
                       initial_heap_bytes, max_heap_bytes);
  }
  if (young_bytes > max_heap_bytes) {
    return fmt::format("the young generation ({} bytes) is larger than the maximum heap size ({} bytes)", young_bytes,
                       max_heap_bytes);
  }
  if (tenuring_age > MarkWord::kMaxAge) {
    return fmt::format("the tenuring age is {}, but must be from 0 to {}", tenuring_age, MarkWord::kMaxAge);
  }
  for (const std::size_t limit_bytes : {stacks.limit_bytes, stacks.native_limit_bytes}) {
    if (limit_bytes < StackConfig::kSmallestBytes || limit_bytes > StackConfig::kLargestBytes) {
      return fmt::format("the stack size is {} bytes, but must be from {} KiB to {} GiB", limit_bytes,
                         StackConfig::kSmallestBytes / kKiB, StackConfig::kLargestBytes / kGiB);
    }
  }
  for (const std::size_t limit_bytes : {max_metaspace_bytes, class_space_bytes, max_perm_bytes}) {
    if (limit_bytes == 0 || limit_bytes >= kSmallestMetadataBytes) continue;
    return fmt::format("a limit on class metadata is {} bytes, but must be at least {} KiB", limit_bytes,
                       kSmallestMetadataBytes / kKiB);
  }

  Config full = *this;
  full.class_space_bytes = or_default(class_space_bytes, kGiB);
  full.max_perm_bytes = or_default(max_perm_bytes, 82 * kMiB);
  full.code_cache_bytes = or_default(code_cache_bytes, 240 * kMiB);
  full.max_heap_bytes = whole_words(max_heap_bytes);
  full.initial_heap_bytes = whole_words(or_default(initial_heap_bytes, std::min(max_heap_bytes, 64 * kMiB)));
  full.young_bytes = std::max(or_default(young_bytes, max_heap_bytes / 4) / kKiB * kKiB, kSmallestYoungBytes);
  const std::size_t eden_bytes = full.eden_limit_bytes();
  full.tlab_bytes = whole_words(std::min(or_default(tlab_bytes, std::min(eden_bytes / 16, 64 * kKiB)), eden_bytes));
  full.large_object_bytes =
      align_up(std::min(or_default(large_object_bytes, eden_bytes / 8), eden_bytes / 2), kWordBytes);
  return full;
}

}  // namespace jmem
