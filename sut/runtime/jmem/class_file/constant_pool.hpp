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

  std::string_view all_text() const { return all_text_; }

  // Rejects the file unless the entry exists and has one of the tags.
  const Constant& get(PoolIndex index, std::initializer_list<Tag> tags) const {
    const Tag found = index.value < constants_.size() ? constants_[index.value].tag : Tag::unusable;
    for (const Tag tag : tags) {
      if (tag == found) return constants_[index.value];
    }
    reject_kind(index, tags);
  }

  // These look at each Utf8 entry once, so that many references to a long one stay cheap.
  std::string_view text(PoolIndex index, Grammar grammar);
  unsigned parameter_slots(PoolIndex method_descriptor);
  std::uint16_t first_with_same_text(PoolIndex utf8);

  // The checks that have to wait for the rest of the file.
  void check_use(bool is_module, std::size_t bootstrap_method_count) const;

  std::vector<Constant> release() && { return std::move(constants_); }

 private:
  struct Notes {
    std::uint16_t first_with_same_text;
    std::uint8_t grammars_matched;  // one bit for each Grammar
    std::uint8_t parameter_slots;
  };

  [[gnu::always_inline]] inline Constant read_entry(Cursor& in) const;
  void check_entry(PoolIndex entry);
  [[noreturn]] static void reject_kind(PoolIndex index, std::initializer_list<Tag> tags);
  void check_member(PoolIndex name_and_type, Tag user);
  void check_method_handle(const Constant& handle, std::size_t offset_bytes) const;

  std::uint16_t major_version_;
  std::vector<Constant> constants_;
  std::string_view all_text_;
  std::vector<Notes> notes_;               // parallel to constants_
  std::pmr::vector<PoolIndex> referring_;  // the entries that name others, each with its own place
  std::pmr::unordered_map<std::string_view, std::uint16_t> index_by_text_;
};

}  // namespace jmem::class_file
