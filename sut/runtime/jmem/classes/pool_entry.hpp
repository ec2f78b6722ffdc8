// One entry of a run-time constant pool. constant_pool.hpp loads and resolves them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "jmem/class_file/class_file.hpp"

namespace jmem {

struct PoolEntry {
  ClassFile::Tag tag = ClassFile::Tag::unusable;
  std::uint16_t first = 0;  // the operands of JVMS 4.4
  std::uint16_t second = 0;
  std::uint16_t string_slot = 0;  // of a string: which of the class's string slots holds its object
  // A number's bits or a text's size. In a symbolic reference, the outcome of resolving it: 0 until there is one, and
  // never changed afterwards.
  mutable std::atomic<std::uint64_t> word = 0;
  const char* text = nullptr;  // of a Utf8 entry

  std::string_view utf8() const { return {text, word.load(std::memory_order_relaxed)}; }
};

}  // namespace jmem
