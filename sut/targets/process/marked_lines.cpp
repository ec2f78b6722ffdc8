#include "sut/targets/process/marked_lines.hpp"

#include <algorithm>

namespace jmemcheck {

MarkedLines::MarkedLines(const std::vector<std::string_view>& marks) {
  for (const std::string_view mark : marks) {
    found_.emplace(mark, std::nullopt);
  }
}

void MarkedLines::feed(std::string_view bytes) {
  constexpr std::size_t longest_line_bytes = 65536;
  while (!bytes.empty()) {
    const std::size_t end = std::min(bytes.find('\n'), bytes.size());
    open_line_ += bytes.substr(0, end);
    for (auto& [mark, line] : found_) {
      if (open_line_.find(mark) != std::string::npos) {
        line = open_line_;
      }
    }
    const std::size_t kept_bytes = end < bytes.size() ? 0 : std::min(open_line_.size(), longest_line_bytes);
    open_line_.erase(0, open_line_.size() - kept_bytes);
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
}

}  // namespace jmemcheck
