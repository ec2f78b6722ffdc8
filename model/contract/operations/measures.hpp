// Operations by which any target may tell about its heap: how full it is, how objects are laid out, and its dumps.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// Observes the used, the committed and the maximum bytes of the heap, and then what was committed when the VM started.
struct ReadHeapUsage {
  static constexpr std::string_view name = "read_heap_usage";
  static constexpr CapabilitySet needs{Capability::heap_usage};
};

// Measures an object of the type, which it may have to create. `length` is ignored for a class. Observes the release
// of HotSpot whose layout the target follows or 0, the bytes of a reference and the size of the object. For a class the
// offset of each field follows, those of superclasses first; for an array, the offset of element 0 and the bytes of an
// element. The text has the values in effect of HotSpot's flags on layout, separated by spaces.
// A target that cannot measure just now may end it with any throwable.
struct Measure {
  static constexpr std::string_view name = "measure";
  static constexpr CapabilitySet needs{Capability::object_layout};
  AnyType type;
  Number<0, 4096> length;
};

// A trace that has this operation runs with -XX:+HeapDumpOnOutOfMemoryError, in a VM that has never run out of memory.
// Unless there is a dump already, this asks for a long[length], and drops it. It observes a Result; after `dumped`,
// the size of the file and then its bytes, eight to a word with the first lowest.
// A target that cannot read the file just now may end it with any throwable.
struct ExhaustAndDump {
  static constexpr std::string_view name = "exhaust_and_dump";
  static constexpr CapabilitySet needs{Capability::heap_dumps};
  enum Result : Word { dumped, not_dumped, dumped_before, granted, too_large };
  static constexpr std::int64_t most_bytes = 16 * 1024 * 1024;
  Count length;
};

using MeasureOperations = OperationList<ReadHeapUsage, Measure, ExhaustAndDump>;

}  // namespace jmemcheck::op
