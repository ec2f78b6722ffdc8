// References and the nine kinds of value that a field or an array element can hold.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jmem {

// A reference: the index of an object's first word in the heap's address range. Index 0 holds no object. In a runtime
// with handles it is instead the number of a handle, which is greater than any such index.
//
// A collection moves objects. A Ref in a C++ variable is therefore valid only until its thread next allocates, polls,
// collects or enters a safe region. To keep one for longer, put it in a root (threads/roots.hpp).
enum class Ref : std::uint32_t {};
inline constexpr Ref kNull{};

// Only code compiled with JMEM_HANDLES can use handles, so that other code pays nothing for them.
#ifdef JMEM_HANDLES
inline constexpr bool kHandlesBuilt = true;
#else
inline constexpr bool kHandlesBuilt = false;
#endif

constexpr std::size_t word_index(Ref ref) { return static_cast<std::size_t>(ref); }
constexpr Ref ref_at(std::size_t word) { return static_cast<Ref>(word); }

// Words [start, end) of the heap's address range.
struct WordRange {
  std::size_t start = 0;
  std::size_t end = 0;

  std::size_t size_words() const { return end - start; }
  bool empty() const { return start == end; }
  bool contains(Ref ref) const { return word_index(ref) - start < size_words(); }
};

// In order, their C++ types are uint8_t, int8_t, uint16_t, int16_t, int32_t, int64_t, float, double and Ref.
enum class Kind : std::uint8_t { kBoolean, kByte, kChar, kShort, kInt, kLong, kFloat, kDouble, kReference };
inline constexpr std::size_t kPrimitiveKindCount = 8;

constexpr unsigned log2_size_bytes(Kind kind) {
  constexpr unsigned char kLog2[] = {0, 0, 1, 1, 2, 3, 2, 3, 2};
  return kLog2[static_cast<std::size_t>(kind)];
}
constexpr std::size_t size_bytes(Kind kind) { return std::size_t{1} << log2_size_bytes(kind); }

// An instance field. It is valid for instances of the declaring class and of its subclasses.
struct Field {
  std::uint32_t offset_bytes;
  Kind kind;

  bool operator==(const Field&) const = default;
};

}  // namespace jmem
