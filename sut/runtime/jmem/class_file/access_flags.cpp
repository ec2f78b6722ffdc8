#include "jmem/class_file/access_flags.hpp"

#include <bit>

namespace jmem::class_file {
namespace {

using enum ClassFile::Access;

struct Flags {
  unsigned bits;

  bool all(unsigned mask) const { return (bits & mask) == mask; }
  bool none(unsigned mask) const { return (bits & mask) == 0; }
  bool at_most_one(unsigned mask) const { return std::popcount(bits & mask) <= 1; }
};

constexpr unsigned visibility = acc_public | acc_private | acc_protected;

unsigned since(const ClassFile& file, unsigned major_version, unsigned mask) {
  return file.major_version >= major_version ? mask : 0;
}

}  // namespace

bool has_legal_flags(const ClassFile& file) {
  const Flags flags{file.access_flags};
  if (file.is_module()) return flags.bits == acc_module;
  if (file.is_interface()) {
    return flags.all(since(file, 50, acc_abstract)) && flags.none(acc_final | since(file, 49, acc_super | acc_enum));
  }
  return flags.at_most_one(acc_final | acc_abstract) && flags.none(since(file, 49, acc_annotation));
}

bool has_legal_flags(const ClassFile& file, const ClassFile::Field& field) {
  const Flags flags{field.access_flags};
  if (!flags.at_most_one(visibility) || !flags.at_most_one(acc_final | acc_volatile)) return false;
  return !file.is_interface() ||
         (flags.all(acc_public | acc_static | acc_final) && flags.none(acc_transient | since(file, 49, acc_enum)));
}

bool has_legal_flags(const ClassFile& file, const ClassFile::Method& method) {
  const Flags flags{method.access_flags};
  if (method.name == "<clinit>") return flags.all(since(file, 51, acc_static));
  if (!flags.at_most_one(visibility)) return false;
  if (method.name == "<init>") {
    return !file.is_interface() && flags.none(acc_static | acc_final | acc_synchronized | acc_native | acc_abstract |
                                              since(file, 49, acc_bridge));
  }
  const unsigned strict = file.major_version <= 60 ? unsigned{acc_strict} : 0;
  if (flags.all(acc_abstract) &&
      !flags.none(acc_private | acc_static | acc_final | acc_native | since(file, 49, acc_synchronized | strict))) {
    return false;
  }
  if (!file.is_interface()) return true;
  if (file.major_version < 52) return flags.all(acc_public | acc_abstract);
  return !flags.none(acc_public | acc_private) && flags.none(acc_final | acc_synchronized | acc_native);
}

}  // namespace jmem::class_file
