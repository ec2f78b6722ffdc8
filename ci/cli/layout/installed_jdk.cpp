#include "ci/cli/layout/installed_jdk.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "sut/targets/process/shell.hpp"

namespace jmemcheck::cli {
namespace {

namespace fs = std::filesystem;

// lib/modules starts with this header, two tables of `table_length` words, the locations and the strings. The second
// table points at the locations, each a list of attributes. Resources follow the strings.
struct ImageHeader {
  std::uint32_t magic, version, flags, resource_count, table_length, locations_bytes, strings_bytes;
};

enum Attribute { end, module_name, folder_name, base_name, extension, offset, compressed_size, size, attribute_count };

// The launcher may be a link to HOME/bin/java.
fs::path image_of(const fs::path& launcher) {
  return fs::weakly_canonical(launcher).parent_path().parent_path() / "lib/modules";
}

}  // namespace

std::vector<std::uint8_t> read_range(const fs::path& file, std::uint64_t offset_bytes, std::uint64_t size_bytes) {
  const std::uint64_t file_bytes = fs::file_size(file);
  if (offset_bytes > file_bytes || size_bytes > file_bytes - offset_bytes) {
    throw std::runtime_error(fmt::format("{}: truncated at byte {}", file.string(), file_bytes));
  }
  std::vector<std::uint8_t> bytes(size_bytes);
  std::ifstream in(file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(offset_bytes));
  if (!in.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size_bytes))) {
    throw std::system_error(errno, std::generic_category(), file.string());
  }
  return bytes;
}

InstalledJdk::InstalledJdk(const fs::path& home) : image_(image_of(home / "bin/java")) {
  if (fs::exists(image_)) read_index();
  const auto object = read_class("java/lang/Object");
  if (!object || object->size() < 8) throw std::runtime_error(home.string() + " is not the home of a JDK 9 or later");
  release_ = (*object)[7] - 44;  // from the class file's major version
}

std::optional<InstalledJdk> InstalledJdk::on_path() {
  const std::optional<fs::path> java = find_on_path("java");
  if (!java) return std::nullopt;
  try {
    return InstalledJdk(fs::canonical(*java).parent_path().parent_path());
  } catch (const std::runtime_error&) {
    return std::nullopt;  // most classes need no JDK, and the error for one that does says what to give
  }
}

void InstalledJdk::read_index() {
  const auto damaged = [&] { return std::runtime_error(image_.string() + ": not a run-time image of version 1"); };
  ImageHeader header{};
  std::memcpy(&header, read_range(image_, 0, sizeof header).data(), sizeof header);
  if (header.magic != 0xCAFEDADA || header.version >> 16 != 1) throw damaged();
  const std::uint64_t table_bytes = std::uint64_t{4} * header.table_length;
  const std::uint64_t locations_start = sizeof header + 2 * table_bytes;
  const std::uint64_t strings_start = locations_start + header.locations_bytes;
  const std::vector<std::uint8_t> index = read_range(image_, 0, strings_start + header.strings_bytes);
  if (index.back() != 0) throw damaged();
  const auto byte_at = [&](std::uint64_t at) -> const std::uint8_t& {
    return at < index.size() ? index[at] : throw damaged();
  };
  const auto string_at = [&](std::uint64_t at) {
    return std::string(reinterpret_cast<const char*>(&byte_at(strings_start + at)));
  };

  for (std::uint64_t entry = locations_start - table_bytes; entry < locations_start; entry += 4) {
    std::uint32_t location = 0;
    std::memcpy(&location, &index[entry], sizeof location);
    std::array<std::uint64_t, attribute_count> values{};
    // An attribute is five bits of kind, three of length less one, and a big-endian value.
    for (std::uint64_t at = locations_start + location; byte_at(at) >> 3 != end;) {
      const unsigned head = byte_at(at++);
      if (head >> 3 >= attribute_count) throw damaged();
      for (unsigned i = 0; i <= (head & 7); ++i) values[head >> 3] = values[head >> 3] << 8 | byte_at(at++);
    }
    if (string_at(values[extension]) != "class") continue;
    classes_[string_at(values[folder_name]) + '/' + string_at(values[base_name])] = {
        index.size() + values[offset], values[size], values[compressed_size] != 0};
  }
}

std::optional<std::vector<std::uint8_t>> InstalledJdk::read_class(const std::string& name) const {
  const auto found = classes_.find(name);
  if (found == classes_.end()) return std::nullopt;
  if (found->second.is_compressed) {
    throw std::runtime_error(
        image_.string() +
        " is compressed: unpack it with 'jimage extract' and give the modules' folders with --class-path");
  }
  return read_range(image_, found->second.offset_bytes, found->second.size_bytes);
}

}  // namespace jmemcheck::cli
