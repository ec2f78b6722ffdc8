#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "jmem/faults/planted_faults.hpp"
#include "jmem/stack/stack_config.hpp"
#include "jmem/support/error.hpp"
#include "jmem/support/units.hpp"

namespace jmem {

class ReservationPool;

// Where class metadata lies: as in HotSpot from release 8, or up to release 7.
enum class MetadataForm : unsigned char { kMetaspace, kPermanentGeneration };

// The limits and tuning of one runtime. A size of 0 asks for the default; other sizes need no alignment.
struct Config {
  static constexpr std::size_t kSmallestHeapBytes = 256 * kKiB;
  static constexpr std::size_t kLargestHeapBytes = 8 * kGiB;
  static constexpr std::size_t kSmallestMetadataBytes = 16 * kKiB;

  // -Xmx. All of it can hold live objects.
  std::size_t max_heap_bytes = 256 * kMiB;
  // -Xms, at most the maximum. Default: the maximum or 64 MiB, whichever is less.
  std::size_t initial_heap_bytes = 0;
  // -Xmn, at most the maximum: the most that eden and both survivor spaces may take. Default: a quarter of the maximum.
  std::size_t young_bytes = 0;
  // The number of young collections, 0 to 15, that an object survives before the next one promotes it.
  unsigned tenuring_age = 2;

  // Without thread-local allocation buffers, each allocation is a compare-and-swap on eden.
  bool use_tlabs = true;
  // Default: a sixteenth of eden's limit, up to 64 KiB.
  std::size_t tlab_bytes = 0;
  // Objects of this size or more go to the large-object space. At most half of eden's limit, by default an eighth.
  std::size_t large_object_bytes = 0;

  // -XX:MaxDirectMemorySize, for which 0 means 0. Default: the maximum heap size.
  std::optional<std::size_t> max_direct_bytes;
  // The old space is swept and reused through free lists, and compacted only when too fragmented to take promotions.
  bool use_free_lists = false;
  // References are handles. Needs a library compiled with JMEM_HANDLES.
  bool use_handles = false;

  // -XX:+HeapDumpOnOutOfMemoryError, and -XX:HeapDumpPath: a file or a folder, by default the working directory.
  bool dump_heap_on_exhaustion = false;
  std::string heap_dump_path;

  // The most that the stacks of all started threads (threads/vm_thread.hpp) may take together.
  std::size_t max_thread_stacks_bytes = kGiB;
  StackConfig stacks;

  MetadataForm metadata_form = MetadataForm::kMetaspace;
  // -XX:MaxMetaspaceSize, the class space included. Default: no limit.
  std::size_t max_metaspace_bytes = 0;
  // -XX:CompressedClassSpaceSize. Default: 1 GiB.
  std::size_t class_space_bytes = 0;
  // -XX:MaxPermSize, the only limit of a permanent generation. Default: 82 MiB.
  std::size_t max_perm_bytes = 0;
  // -XX:ReservedCodeCacheSize. Default: 240 MiB.
  std::size_t code_cache_bytes = 0;

  // Where the heap and the stacks get their address space, and leave it for the next runtime. Default: the system.
  ReservationPool* reservation_pool = nullptr;

  // Check every structure after each collection, in time proportional to the heap in use, and abort on damage.
  bool verify_after_collection = kCheckedBuild;

#ifdef JMEM_PLANTED_FAULTS
  Fault planted_fault = Fault::kNone;
#endif

  // Eden's share of the young generation. Each survivor space gets half of the rest.
  std::size_t eden_limit_bytes() const { return young_bytes / 4 * 3; }
  std::size_t survivor_limit_bytes() const { return young_bytes / 8; }
  std::size_t direct_limit_bytes() const { return max_direct_bytes.value_or(max_heap_bytes); }

  // The same with defaults filled in and sizes rounded, or a sentence that says which value is wrong.
  Result<Config, std::string> resolved() const;
};

}  // namespace jmem
