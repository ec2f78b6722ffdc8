// A class's run-time constant pool (JVMS 5.1, 5.4.3). A symbolic reference is resolved at its first use and replaced by
// a direct one. A LinkageError takes its place for good; running out of memory leaves it unresolved.
// Access control and loading constraints are not checked.
//
// Indices are those of the class file. As in verified code, the caller makes sure that an entry has the right tag.
// Threading: any attached thread. Of threads that race to resolve an entry, all get the first one's outcome.
#pragma once

#include <cstdint>

#include "jmem/classes/class.hpp"
#include "jmem/classes/pool_entry.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

struct ResolvedField {
  const StaticField* static_field = nullptr;
  Field instance_field{};  // if that is null
};

class RuntimePool {
 public:
  using Tag = ClassFile::Tag;

  explicit RuntimePool(const Class& owner) : owner_(owner) {}

  std::size_t size() const { return owner_.pool_size_; }
  Tag tag(std::size_t index) const { return index < size() ? owner_.pool_[index].tag : Tag::unusable; }

  // Of an int, float, long or double; zero-extended.
  std::uint64_t number_bits(std::size_t index) const;

  // The rest may collect, and keep the class loaded meanwhile.
  // The interned string, which the class holds from then on.
  Result<Ref> resolve_string(Thread& thread, std::size_t index) const;
  Result<const Class*> resolve_class(Thread& thread, std::size_t index) const;
  Result<ResolvedField> resolve_field(Thread& thread, std::size_t index) const;
  // Takes a Methodref or an InterfaceMethodref.
  Result<const MethodInfo*> resolve_method(Thread& thread, std::size_t index) const;

 private:
  const PoolEntry& entry(std::size_t index, Tag expected) const;
  MemberName member_name(const PoolEntry& reference) const;
  // The entry's outcome, which `find()` gives if it has none yet.
  template <typename Find>
  Result<std::uint64_t> resolve(Thread& thread, const PoolEntry& reference, Find find) const;

  const Class& owner_;
};

}  // namespace jmem
