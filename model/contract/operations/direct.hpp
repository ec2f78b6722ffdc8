// Operations on direct buffers. Buffers and their views lie in slots as objects of the foreign type. An operation is
// inapplicable unless its slot holds one, and the bytes that it names lie inside that.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// ByteBuffer.allocateDirect. Observes the new reference, its capacity, position and limit, 1 if it is big-endian, and 1
// if all its bytes are zero.
struct AllocateDirect {
  static constexpr std::string_view name = "allocate_direct";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Slot to;
  Length capacity;
};

// A view of some of the bytes. Observes the new reference and its capacity.
struct SliceBuffer {
  static constexpr std::string_view name = "slice_buffer";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Slot to;
  Slot buffer;
  Index start;
  Count count;
};

struct FillBuffer {
  static constexpr std::string_view name = "fill_buffer";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Slot buffer;
  Index start;
  Count count;
  Number<-128, 127> byte;
};

// putInt(index, value), in the buffer's own byte order.
struct PutBufferInt {
  static constexpr std::string_view name = "put_buffer_int";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Slot buffer;
  Index index;
  Number<int_min, int_max> value;
};

// Observes the runs of equal bytes, as `inspect` does those of an array.
struct ReadBuffer {
  static constexpr std::string_view name = "read_buffer";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Slot buffer;
};

// Allocates `count` buffers, and drops each before the next, with all its bits set. Observes how many it allocated, and
// then how many of those did not arrive zeroed; both also when it runs out of memory. Where all of them together pass
// `most_dense_bytes`, a target may read and set just some bytes of every page.
struct ChurnDirect {
  static constexpr std::string_view name = "churn_direct";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  static constexpr std::int64_t most_dense_bytes = 32 << 20;
  Count capacity;
  Count count;
};

// Adds up to `count` buffers to a chain of Object[2] that the target holds outside the slots. The first and the last
// byte of each are set to `stamp`. Observes how many it added, also when it runs out of memory.
struct FillDirect {
  static constexpr std::string_view name = "fill_direct";
  static constexpr CapabilitySet needs{Capability::direct_memory};
  Number<1, int_max> capacity;
  Count count;
  Number<0, 127> stamp;
};

// Takes that chain apart. Observes the sum of the capacities, and the sum of the first and last bytes.
struct ReleaseDirect {
  static constexpr std::string_view name = "release_direct";
  static constexpr CapabilitySet needs{Capability::direct_memory};
};

// Observes the address of the first byte.
struct LocateBuffer {
  static constexpr std::string_view name = "locate_buffer";
  static constexpr CapabilitySet needs{Capability::direct_memory, Capability::white_box};
  Slot buffer;
};

// Writes all of `from`, a buffer or a byte[], to an empty file, and reads as much as fits back into `buffer`. Observes
// how many bytes the two transfers copied on the way.
struct PassThroughFile {
  static constexpr std::string_view name = "pass_through_file";
  static constexpr CapabilitySet needs{Capability::direct_memory, Capability::white_box};
  Slot buffer;
  Slot from;
};

using DirectOperations = OperationList<AllocateDirect, SliceBuffer, FillBuffer, PutBufferInt, ReadBuffer, ChurnDirect,
                                       FillDirect, ReleaseDirect, LocateBuffer, PassThroughFile>;

}  // namespace jmemcheck::op
