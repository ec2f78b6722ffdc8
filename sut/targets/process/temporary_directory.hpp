#pragma once

#include <filesystem>

namespace jmemcheck {

// A new private folder under $TMPDIR or /tmp, removed with all that it holds.
class TemporaryDirectory {
 public:
  // Throws std::system_error.
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  // Absolute.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace jmemcheck
