// What a target can do. Generators use only what it has, and a requirement that needs more is `unsupported`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace jmemcheck {

enum class Capability : std::uint8_t {
  objects,       // instances, arrays and collection
  multi_arrays,  // several dimensions in one request
  cloning,
  identity_hashes,
  heap_limit,   // takes the settings max_heap and initial_heap
  heap_tuning,  // takes the settings young_size, tenuring_age, tlab_size and large_object_size
  heap_usage,   // reports used, committed and maximum bytes
  heap_sizing,  // claims that those figures start near initial_heap and grow, as HotSpot's do
  heap_dumps,
  object_layout,  // tells offsets and sizes
  white_box,      // shows addresses, spaces and headers
  generations,
  bump_allocation,
  free_lists,
  tlabs,
  frames,
  stack_limit,  // takes the setting stack_size
  stack_traces,
  native_frames,
  native_array_access,  // has native methods that work on arrays of the heap
  fixed_stacks,         // a stack has all its memory from the start
  merged_stacks,        // native frames count against the limit of the Java frames
  threads,
  thread_limit,  // takes the setting max_thread_stacks
  monitors,
  atomics,
  class_loading,
  class_initialisation,
  default_methods,
  serialisation,
  metadata_limit,  // keeps metadata outside the heap, with metaspace_limit or in a permanent_generation
  metaspace_limit,
  class_space_limit,
  permanent_generation,
  code_cache_limit,
  strings,
  references,  // weak ones, and queues
  soft_references,
  phantom_references,
  clearing_enqueue,  // as from Java 9 on, enqueue() and the collector clear what they enqueue
  reachability_fence,
  finalisation,
  explicit_collection,  // no option has turned System.gc off or weakened it
  direct_memory,
  direct_limit,         // takes the setting max_direct_memory
  hotspot_conventions,  // claims HotSpot's messages and limits, so HOTSPOT requirements can be checked
  hotspot,              // is a HotSpot VM, so the default profile counts HOTSPOT requirements
};

class CapabilitySet {
 public:
  constexpr CapabilitySet() = default;
  constexpr CapabilitySet(std::initializer_list<Capability> members) {
    for (const Capability member : members) {
      add(member);
    }
  }

  constexpr void add(Capability member) { bits_ |= bit(member); }
  constexpr void add(CapabilitySet others) { bits_ |= others.bits_; }
  constexpr bool has(Capability member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool has(CapabilitySet others) const { return others.without(*this).empty(); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr CapabilitySet without(CapabilitySet others) const {
    CapabilitySet rest;
    rest.bits_ = bits_ & ~others.bits_;
    return rest;
  }

  std::vector<std::string_view> names() const;

 private:
  static constexpr std::uint64_t bit(Capability member) { return std::uint64_t{1} << static_cast<int>(member); }
  std::uint64_t bits_ = 0;
};

// What a target did before the first case, when it was asked to hold twice its heap limit.
enum class Exhaustion : std::uint8_t {
  unknown,
  thrown,  // refused that, in one piece and in many
  fatal,   // died
  absent,  // held it all
};

// Everything that the generators and the model know of a target.
struct TargetTraits {
  CapabilitySet capabilities;

  // The range of heap limits worth generating: from the least in which the target works to the most that it
  // fills quickly.
  std::int64_t least_heap_bytes = 0;
  std::int64_t greatest_heap_bytes = 0;

  // No case may have a heap limit above this: the target would refuse it, or not honour it.
  std::int64_t heap_ceiling_bytes = INT64_MAX;

  // The most heap that the target needs for itself, beside the objects of a trace.
  std::int64_t own_heap_bytes = 0;

  // How many dead objects at once a conservative collector may take for live. Zero for a precise one.
  std::int64_t stale_pointers = 0;

  // The largest unit in which the target may hand out room for a big object, such as a region or a page.
  std::int64_t heap_granule_bytes = 4096;

  // Where stacks are to reach max_thread_stacks, it and their sizes should be multiples of this.
  std::int64_t stack_granule_bytes = 65536;

  // The most metadata that the target needs for itself, and the most heap that one loader or class takes.
  std::int64_t own_metadata_bytes = 0;
  std::int64_t class_heap_bytes = 2048;
  // A limit on compiled code under which the target works, and which it fills quickly.
  std::int64_t least_code_cache_bytes = 0;

  // How many cases in a row should share their settings, because changing them costs a new process.
  int cases_per_configuration = 1;

  // The most ordinary steps in a case. The more a collection costs, the more should come between two.
  int longest_case_steps = 4096;

  // The range of stack sizes worth generating. The least also bounds what the target keeps of a stack for itself.
  std::int64_t least_stack_bytes = 0;
  std::int64_t greatest_stack_bytes = 0;

  // After so many calls, the target may be expected to have optimised a method.
  std::int64_t hot_rounds = 1;

  Exhaustion exhaustion = Exhaustion::unknown;

  // Whether half of the cases should have only a few moves each. In a target with many faults, no case that has most
  // of the moves gets far.
  bool isolates_moves = false;

  // The heap limit nearest to `bytes` that the target takes.
  std::int64_t heap_near(std::int64_t bytes) const { return std::clamp(bytes, least_heap_bytes, heap_ceiling_bytes); }

  // Whether the target can afford many rounds and reruns: it need not start a VM to change its settings.
  bool is_quick() const { return cases_per_configuration == 1; }
};

}  // namespace jmemcheck
