#include "jmem/support/check.hpp"

#include <cstdio>
#include <cstdlib>

namespace jmem {

void abort_with_message(const char* file, int line, fmt::string_view format, fmt::format_args values) {
  std::fprintf(stderr, "jmem: %s:%d: %s\n", file, line, fmt::vformat(format, values).c_str());
  std::abort();
}

}  // namespace jmem
