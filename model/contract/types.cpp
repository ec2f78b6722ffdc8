#include "model/contract/types.hpp"

#include <array>

namespace jmemcheck {
namespace {

constexpr std::array<std::string_view, kind_count> kind_names{"boolean", "byte",  "char",   "short", "int",
                                                              "long",    "float", "double", "Object"};

}  // namespace

std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

// By a table, because a branch on a random kind is mispredicted.
Word canonical_value(Kind kind, Word bits) {
  struct Form {
    Word mask;
    Word sign = 0;
    // Without its sign bit, a NaN is greater than this.
    Word infinity = ~Word{0};
    Word quiet_nan = 0;
  };
  static constexpr std::array<Form, kind_count> forms{{{1},
                                                       {0xff, 0x80},
                                                       {0xffff},
                                                       {0xffff, 0x8000},
                                                       {0xffffffff, 0x80000000},
                                                       {~Word{0}},
                                                       {0xffffffff, 0, 0x7f800000, 0x7fc00000},
                                                       {~Word{0}, 0, 0x7ff0000000000000, 0x7ff8000000000000},
                                                       {~Word{0}}}};
  const Form& form = forms[static_cast<std::size_t>(kind)];
  return (bits & form.mask >> 1) > form.infinity ? form.quiet_nan : ((bits & form.mask) ^ form.sign) - form.sign;
}

std::string name_of(Type type) {
  if (!type.is_array()) {
    return "C" + std::to_string(type.class_index());
  }
  std::string name(name_of(type.base()));
  for (int i = 0; i < type.dimensions(); ++i) {
    name += "[]";
  }
  return name;
}

std::string_view descriptor_of(Kind kind) {
  static constexpr std::array<std::string_view, kind_count> descriptors{
      "Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;"};
  return descriptors[static_cast<std::size_t>(kind)];
}

std::string class_name_of(Type type) {
  return type.is_array() ? std::string(type.dimensions(), '[').append(descriptor_of(type.base())) : name_of(type);
}

}  // namespace jmemcheck
