// Writes the live objects, the classes and the roots as HPROF 1.0.2, the format of HotSpot's heap dumps.
// Threading: any attached thread that is outside a safe region.
#pragma once

#include <string>

#include "jmem/support/error.hpp"

namespace jmem {

class Thread;

struct DumpFile {
  std::string path;
};

// Runs a full collection, and keeps the other threads stopped while it writes. For a folder, or the empty path, the
// file is java_pidN.hprof there. A file that holds anything is never overwritten. Fails with a sentence that
// says why.
Result<DumpFile, std::string> dump_heap(Thread& thread, const std::string& path);

// What Config::dump_heap_on_exhaustion asks for. If it cannot be written, says why on standard error.
void dump_heap_if_first_exhaustion(Thread& thread);

}  // namespace jmem
