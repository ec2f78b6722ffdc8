// Which combinations of access flags are legal (JVMS 4.1, 4.5 and 4.6).
//
// Compilers before Java 5 and 6 broke some of today's rules, so those rules start at a version, as they do in HotSpot.
#pragma once

#include "jmem/class_file/class_file.hpp"

namespace jmem::class_file {

// Each looks at the version and the access flags of `file`.
bool has_legal_flags(const ClassFile& file);
bool has_legal_flags(const ClassFile& file, const ClassFile::Field& field);
bool has_legal_flags(const ClassFile& file, const ClassFile::Method& method);

}  // namespace jmem::class_file
