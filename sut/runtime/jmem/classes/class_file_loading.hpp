// Derives a class from a class file (JVMS 5.3.5).
#pragma once

#include <string>
#include <string_view>

#include "jmem/class_file/class_file.hpp"
#include "jmem/classes/class_loader.hpp"

namespace jmem {

// The most definitions that one thread may have waiting for their supertypes. Past it comes kStackOverflow.
inline constexpr std::size_t kMaxNestedDefinitions = 256;

// ClassLoader.defineClass. The supertypes come from load_class; `name` may be empty. The bytes are not needed
// afterwards, and a refused file leaves nothing behind. If the file itself is at fault, `detail` gets the reason and
// the byte offset. May collect.
Result<const Class*> define_class_file(Thread& thread, ClassLoader& loader, ClassFile::Bytes bytes,
                                       std::string_view name = {}, std::string* detail = nullptr);

}  // namespace jmem
