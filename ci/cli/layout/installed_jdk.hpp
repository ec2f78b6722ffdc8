// An installed JDK of release 9 or later, as the source of the JDK classes that a user's classes extend.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace jmemcheck::cli {

class InstalledJdk {
 public:
  // Throws if `home` holds no such JDK.
  explicit InstalledJdk(const std::filesystem::path& home);

  // The JDK of the `java` on PATH, if it is one that can be read.
  static std::optional<InstalledJdk> on_path();

  int release() const { return release_; }

  // A class file from the run-time image. `name` is in internal form.
  std::optional<std::vector<std::uint8_t>> read_class(const std::string& name) const;

 private:
  struct Resource {
    std::uint64_t offset_bytes;
    std::uint64_t size_bytes;
    bool is_compressed;
  };

  void read_index();

  int release_ = 0;
  std::filesystem::path image_;
  std::unordered_map<std::string, Resource> classes_;
};

// Throws, naming the file, unless all of the range can be read.
std::vector<std::uint8_t> read_range(const std::filesystem::path& file, std::uint64_t offset_bytes,
                                     std::uint64_t size_bytes);

}  // namespace jmemcheck::cli
