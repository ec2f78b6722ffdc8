// The probe's class files, compiled when the program was built.
#pragma once

#include <span>
#include <string_view>

namespace jmemcheck::jvm {

struct CompiledClass {
  // Within the package `probe`.
  std::string_view name;
  std::string_view bytes;
};

std::span<const CompiledClass> compiled_probe();

}  // namespace jmemcheck::jvm
