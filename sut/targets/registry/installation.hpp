#pragma once

#include <filesystem>

namespace jmemcheck {

// The folder above the running program's own. It holds lib/jmemcheck and share/jmemcheck, in a build tree as in an
// installation.
inline std::filesystem::path installation_prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace jmemcheck
