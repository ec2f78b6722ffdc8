// The start of every object.
//
//   instance   | mark word | class word | fields ...              | padding to 8 bytes |
//   array      | mark word | class word | length | elements ...   | padding to 8 bytes |
//              0           4            8        12 (16 for long and double)
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace jmem {

//    31                  7      6      5     2  1    0
//   |    identity hash    | forwarded |  age  |  lock  |
//
// A hash of 0 means that none was asked for yet. Each `with_` function preserves the other parts.
// Threading: a mutator changes a published mark word only by compare-and-swap.
class MarkWord {
 public:
  static constexpr unsigned kHashBits = 25;
  static constexpr unsigned kMaxAge = 15;

  constexpr std::uint32_t hash() const { return get(kHash); }
  constexpr MarkWord with_hash(std::uint32_t hash) const { return with(kHash, hash); }

  // The number of young collections that the object survived in a survivor space.
  constexpr unsigned age() const { return get(kAge); }
  constexpr MarkWord with_age(unsigned age) const { return with(kAge, age); }

  // Two bits for a monitor implementation; 0 in a new object. The collectors only carry them along.
  constexpr unsigned lock_state() const { return get(kLock); }
  constexpr MarkWord with_lock_state(unsigned state) const { return with(kLock, state); }

  // Set during a young collection in an object that was copied. Its class word then holds the copy's Ref.
  constexpr bool is_forwarded() const { return get(kForwarded) != 0; }
  static constexpr MarkWord forwarded() { return MarkWord().with(kForwarded, 1); }

 private:
  struct Part {
    unsigned shift;
    std::uint32_t max;
  };
  static constexpr Part kLock{0, 3};
  static constexpr Part kAge{2, kMaxAge};
  static constexpr Part kForwarded{6, 1};
  static constexpr Part kHash{7, (1U << kHashBits) - 1};

  constexpr std::uint32_t get(Part part) const { return (bits_ >> part.shift) & part.max; }
  constexpr MarkWord with(Part part, std::uint32_t value) const {
    MarkWord changed;
    changed.bits_ = (bits_ & ~(part.max << part.shift)) | ((value & part.max) << part.shift);
    return changed;
  }

  std::uint32_t bits_ = 0;
};

// A compressed class pointer: an index into the runtime's table of layouts. No class has index 0.
enum class ClassId : std::uint32_t {};

struct Header {
  MarkWord mark;
  ClassId class_id;
};
static_assert(sizeof(Header) == 8 && offsetof(Header, class_id) == 4);

inline constexpr std::size_t kArrayLengthOffsetBytes = sizeof(Header);

// HotSpot's limit.
inline constexpr std::int32_t kMaxArrayLength = std::numeric_limits<std::int32_t>::max() - 2;

constexpr std::size_t array_base_bytes(std::size_t element_bytes) { return element_bytes == 8 ? 16 : 12; }

}  // namespace jmem
