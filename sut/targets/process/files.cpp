#include "sut/targets/process/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace jmemcheck {
namespace {

bool try_to_write(const std::filesystem::path& file, std::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  return stream.good();
}

[[noreturn]] void cannot_write(const std::filesystem::path& file, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + file.string());
}

}  // namespace

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  if (!try_to_write(file, bytes)) {
    cannot_write(file, errno);
  }
}

void write_atomically(const std::filesystem::path& file, std::string_view bytes) {
  const std::filesystem::path real = std::filesystem::weakly_canonical(file);
  const std::filesystem::path partial = fmt::format("{}.{}.partial", real.string(), getpid());
  struct stat old{};
  if (!try_to_write(partial, bytes) || (stat(real.c_str(), &old) == 0 && chmod(partial.c_str(), old.st_mode) != 0) ||
      std::rename(partial.c_str(), real.c_str()) != 0) {
    const int error = errno;
    std::remove(partial.c_str());
    cannot_write(file, error);
  }
}

}  // namespace jmemcheck
