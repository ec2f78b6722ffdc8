// A direct subclass of Object whose fields are known when the C++ code is compiled. Its size and its offsets are then
// constants in that code, as they are in what a JIT compiler emits.
//
//   using Node = FixedClass<Kind::kReference, Kind::kInt>;
//   const Node node(*classes.define({.name = "Node", .fields = Node::kKinds}).value());
//   thread.set<std::int32_t>(thread.new_instance(node).value(), Node::field(1), 7);
#pragma once

#include <algorithm>
#include <array>

#include "jmem/classes/field_placement.hpp"
#include "jmem/support/check.hpp"

namespace jmem {

template <Kind... kFieldKinds>
class FixedClass {
 public:
  static constexpr std::array<Kind, sizeof...(kFieldKinds)> kKinds{kFieldKinds...};
  static constexpr auto kPlacement = place_fields(kKinds, sizeof(Header), std::array<Field, kKinds.size()>{});
  static constexpr std::size_t kSizeWords = words_for(kPlacement.end_bytes);

  static constexpr Field field(std::size_t index) { return kPlacement.fields[index]; }

  // Valid for as long as the class is. Checked builds assert that it has these fields.
  explicit FixedClass(const Class& type) : prototype_(type.prototype()) {
    JMEM_DCHECK(!type.is_array() && type.field_count() == kKinds.size() &&
                    std::ranges::equal(type.declared_fields(), kPlacement.fields),
                "{} does not have the fields of this FixedClass", type.name());
  }

  const Header& prototype() const { return prototype_; }

 private:
  Header prototype_;
};

}  // namespace jmem
