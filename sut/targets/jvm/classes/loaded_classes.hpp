// The class files of operations/classes.hpp and operations/metadata.hpp. The native target defines the same bytes.
#pragma once

#include <array>

#include "model/contract/operations/classes.hpp"
#include "sut/targets/jvm/bytecode/constant_pool.hpp"

namespace jmemcheck::jvm {

// A subclass of probe.Loaded, whose static variables are in the order of their kinds.
struct LoadedClassFile {
  using Index = ConstantPool::Index;

  Bytes bytes;
  // Where its constants lie in the pool, by kind; and its references, by name and op::Resolve::Use.
  std::array<Index, primitive_kind_count> constants{};
  std::array<std::array<Index, op::Resolve::use_count>, op::class_name_count> references{};
};

LoadedClassFile loaded_class_file(std::int64_t name, std::int64_t seed, std::int64_t further_constants = 0);

// For `truncated`, the whole file.
Bytes damaged_class_file(std::int64_t name, op::DefineDamaged::Damage damage);

// The class BulkBase, and a subclass of it. The subclass's name has a serial number of decimal digits at a fixed
// offset, all zeros at first, which the target overwrites.
inline constexpr int bulk_serial_offset = 14;
inline constexpr int bulk_serial_digits = 10;
Bytes bulk_base_file(std::int64_t methods);
Bytes bulk_class_file(std::int64_t constants);

// The class Heated, a subclass of probe.Hot. Its first method is the long one.
Bytes heated_class_file();

}  // namespace jmemcheck::jvm
