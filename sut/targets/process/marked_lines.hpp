// Picks lines out of a child's output, however much else it prints.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jmemcheck {

class MarkedLines {
 public:
  explicit MarkedLines(const std::vector<std::string_view>& marks);

  // Takes the output in pieces of any size.
  void feed(std::string_view bytes);

  // The last line so far that has the mark, which is one of those given. Of a very long line, a part.
  const std::optional<std::string>& with(std::string_view mark) const { return found_.find(mark)->second; }

 private:
  std::map<std::string, std::optional<std::string>, std::less<>> found_;
  std::string open_line_;
};

}  // namespace jmemcheck
