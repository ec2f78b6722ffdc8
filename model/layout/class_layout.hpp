// Where HotSpot puts the instance fields of a class, and how large that makes an instance.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/layout/vm_layout.hpp"

namespace jmemcheck::layout {

struct FieldShape {
  static constexpr std::uint32_t own_group = 0;

  BasicType type;
  // Set by a @Contended that the VM honours. Named groups are numbered in the order of their names in the constant
  // pool.
  std::optional<std::uint32_t> contended_group = std::nullopt;
};

struct ClassShape {
  std::vector<FieldShape> fields;  // the class's own instance fields, in declaration order
  bool is_contended = false;
  bool has_fixed_offsets = false;  // see jdk_classes.hpp
};

struct ByteRange {
  std::uint64_t offset_bytes;
  std::uint64_t size_bytes;
};

struct ClassLayout {
  std::vector<std::uint64_t> offsets_bytes;  // parallel to ClassShape::fields
  std::uint64_t size_bytes = 0;

  // What a subclass builds on.
  std::uint64_t fields_end_bytes = 0;  // the end of the last field, or of the header if there is none
  std::uint64_t padded_end_bytes = 0;  // the same with the padding of @Contended
  std::vector<ByteRange> holes;        // before fields_end_bytes, by rising offset
  bool ends_with_reference = false;
  bool has_contention = false;  // here or in a superclass
};

ClassLayout object_layout(const VmLayout& vm);  // of java.lang.Object

ClassLayout lay_out(const VmLayout& vm, const ClassLayout& superclass, const ClassShape& shape);

// Lays out a line of inheritance, whose first class extends java.lang.Object.
std::vector<ClassLayout> lay_out_chain(const VmLayout& vm, std::span<const ClassShape> chain);

}  // namespace jmemcheck::layout
