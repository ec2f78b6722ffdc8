#include "sut/targets/process/shell.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <string_view>

namespace jmemcheck {

std::string shell_command(const std::vector<std::string>& words) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
  std::string command;
  for (const std::string& word : words) {
    command += command.empty() ? "" : " ";
    // In an option, `=` makes no assignment.
    if (!word.empty() &&
        word.find_first_not_of(std::string(plain) + (word[0] == '-' ? "=" : "")) == std::string::npos) {
      command += word;
      continue;
    }
    command += '\'';
    for (const char c : word) {
      command += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    }
    command += '\'';
  }
  return command;
}

std::optional<std::filesystem::path> find_on_path(const std::string& program) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path file = std::filesystem::path(folder) / program;
    if (access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) {
      return file;
    }
  }
  return std::nullopt;
}

}  // namespace jmemcheck
