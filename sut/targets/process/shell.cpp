#include "sut/targets/process/shell.hpp"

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

}  // namespace jmemcheck
