// One entry of a run-time constant pool. runtime_pool.hpp loads and resolves them.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <string_view>

#include "jmem/class_file/class_file.hpp"

namespace jmem {

struct PoolEntry {
  ClassFile::Tag tag = ClassFile::Tag::unusable;
  std::uint16_t first = 0;  // the operands of JVMS 4.4
  std::uint16_t second = 0;
  // Of a text: its size. Of a string: which of the class's string slots holds its object.
  std::uint16_t size_or_slot = 0;
  // A number's bits or a text's address. In a symbolic reference, the outcome of resolving it: 0 until there is one,
  // and never changed afterwards.
  mutable std::atomic<std::uint64_t> word = 0;

  std::string_view utf8() const {
    return {std::bit_cast<const char*>(word.load(std::memory_order_relaxed)), size_or_slot};
  }
};

}  // namespace jmem
