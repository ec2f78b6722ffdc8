// What a HotSpot release and its flags decide about every object: the header, the reference size, the alignment and
// the algorithm that places fields.
//
//   instance   | mark word | class pointer | fields ...                  | padding |
//   array      | mark word | class pointer | length | gap | elements ... | padding |
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace jmemcheck::layout {

// The values are the first characters of the types' descriptors.
enum class BasicType : char {
  boolean = 'Z',
  byte = 'B',
  character = 'C',
  short_integer = 'S',
  integer = 'I',
  single_float = 'F',
  long_integer = 'J',
  double_float = 'D',
  reference = 'L',
};

constexpr BasicType basic_type(char descriptor_start) {
  return descriptor_start == '[' ? BasicType::reference : static_cast<BasicType>(descriptor_start);
}

// "int" and so on; "reference" for a reference.
const char* java_name(BasicType type);

constexpr std::uint64_t align_up(std::uint64_t bytes, std::uint64_t power_of_two) {
  return (bytes + power_of_two - 1) & ~(power_of_two - 1);
}

enum class Algorithm {
  by_size,          // 7 to 14: after the superclass, in groups of falling size
  best_fit,         // 15 to 24: each field into the smallest hole that takes it
  join_references,  // 25: as best_fit, but references first where they continue the superclass's
};

struct VmLayout {
  static constexpr int oldest_release = 7;
  static constexpr int newest_release = 25;

  int release = newest_release;
  std::uint32_t mark_word_bytes = 8;
  std::uint32_t class_pointer_bytes = 4;  // zero with compact headers, which keep the class in the mark word
  std::uint32_t reference_bytes = 4;
  std::uint32_t alignment_bytes = 8;
  bool enable_contended = true;
  bool restrict_contended = true;  // only the JDK's own classes may use @Contended
  std::uint32_t contended_padding_bytes = 128;

  Algorithm algorithm() const {
    return release < 15 ? Algorithm::by_size : release < 25 ? Algorithm::best_fit : Algorithm::join_references;
  }
  std::uint32_t header_bytes() const { return mark_word_bytes + class_pointer_bytes; }
  std::uint32_t size_bytes(BasicType type) const;
  std::uint32_t array_base_bytes(BasicType element) const;
  std::uint64_t array_size_bytes(BasicType element, std::uint64_t length) const {
    return align_up(array_base_bytes(element) + length * size_bytes(element), alignment_bytes);
  }
};

// The layout of a 64-bit HotSpot started with `flags`, of which a later one overrides an earlier. Flags with no
// bearing on layout are added to `ignored_flags`. Throws std::invalid_argument for a release outside 7 to 25 and for a
// layout flag that is malformed, that the release lacks, or whose effect is not modelled.
VmLayout hotspot_layout(int release, std::span<const std::string> flags = {},
                        std::vector<std::string>* ignored_flags = nullptr);

}  // namespace jmemcheck::layout
