#include "ci/cli/text.hpp"

#include <fmt/core.h>

namespace jmemcheck::cli {

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    line += (byte < ' ' && byte != '\t') || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return line;
}

void print_error(std::string_view message) {
  for (std::string_view prefix = "jmemcheck: "; !message.empty(); prefix = "") {
    const std::string_view line = message.substr(0, message.find('\n'));
    std::fputs(fmt::format("{}{}\n", prefix, one_line(line)).c_str(), stderr);
    message.remove_prefix(std::min(message.size(), line.size() + 1));
  }
}

}  // namespace jmemcheck::cli
