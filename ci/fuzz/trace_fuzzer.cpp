// Any text is a TraceError, or a trace that survives being written and read again.

#include <cstdint>
#include <cstdlib>

#include "model/contract/text/trace_text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jmemcheck;
  std::string written;
  try {
    written = format_trace(parse_trace({reinterpret_cast<const char*>(data), size}, "input"));
  } catch (const TraceError&) {
    return 0;
  }
  if (format_trace(parse_trace(written, "written")) != written) std::abort();
  return 0;
}
