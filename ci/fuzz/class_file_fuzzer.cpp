// Any bytes are a class file, or an error at an offset within them.

#include <cstdlib>

#include "jmem/class_file/class_file.hpp"
#include "jmem/class_file/modified_utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto result = jmem::parse_class_file({data, size});
  if (const auto* error = std::get_if<jmem::ClassFileError>(&result)) {
    if (error->offset_bytes > size) std::abort();
    return 0;
  }
  const auto& file = std::get<jmem::ClassFile>(result);
  jmem::find_annotation(file, file.annotations, "Ljava/lang/Deprecated;");
  for (const jmem::ClassFile::Method& method : file.methods) {
    jmem::printable_utf8(method.name);
    jmem::find_annotation(file, method.annotations, "Ljava/lang/Deprecated;");
  }
  return 0;
}
