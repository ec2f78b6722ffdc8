#include "sut/targets/process/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>

namespace jmemcheck {

TemporaryDirectory::TemporaryDirectory() {
  const std::filesystem::path parent = std::filesystem::absolute(std::filesystem::temp_directory_path());
  std::string name = parent / "jmemcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create a temporary folder in " + parent.string());
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace jmemcheck
