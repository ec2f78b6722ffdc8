// Reads the constant pool, checks it against JVMS 4.4, and checks the references that the rest of the file makes to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "jmem/class_file/class_file.hpp"
#include "jmem/class_file/cursor.hpp"
#include "jmem/class_file/grammar.hpp"

namespace jmem::class_file {

// An index into the pool, with the place in the file to blame if it is wrong.
struct PoolIndex {
  std::uint16_t value;
  std::size_t offset_bytes;
};

inline PoolIndex read_index(Cursor& in) {
  const std::size_t offset_bytes = in.offset_bytes();
  return {in.u2(), offset_bytes};
}

class ConstantPool {
 public:
  using Tag = ClassFile::Tag;
  using Constant = ClassFile::Constant;

  // `scratch` is for what is not needed once the file is parsed.
  ConstantPool(Cursor& in, std::uint16_t major_version, std::pmr::memory_resource& scratch);

  std::uint16_t major_version() const { return major_version_; }

  // Rejects the file unless the entry exists and has one of the tags.
  const Constant& get(PoolIndex index, std::initializer_list<Tag> tags) const;

  // These look at each Utf8 entry once, so that many references to a long one stay cheap.
  std::string_view text(PoolIndex index, Grammar grammar);
  unsigned parameter_slots(PoolIndex method_descriptor);
  std::uint16_t first_with_same_text(PoolIndex utf8);

  // The checks that have to wait for the rest of the file.
  void check_use(bool is_module, std::size_t bootstrap_method_count) const;

  std::vector<Constant> release() && { return std::move(constants_); }

 private:
  struct Notes {
    std::uint32_t offset_bytes = 0;  // 65,534 entries of at most 65,538 bytes end below 4 GiB
    std::uint16_t first_with_same_text = 0;
    std::uint8_t grammars_matched = 0;  // one bit for each Grammar
    std::uint8_t parameter_slots = 0;
  };

  [[gnu::always_inline]] inline void read_entry(Cursor& in, Constant& constant) const;
  void check_entry(std::size_t index);
  void check_member(PoolIndex name_and_type, Tag user);
  void check_method_handle(const Constant& handle, std::size_t offset_bytes) const;

  std::uint16_t major_version_;
  std::vector<Constant> constants_;
  std::vector<Notes> notes_;                   // parallel to constants_
  std::pmr::vector<std::uint16_t> referring_;  // the entries that name others, which numbers and texts do not
  std::pmr::unordered_map<std::string_view, std::uint16_t> index_by_text_;
};

}  // namespace jmem::class_file
