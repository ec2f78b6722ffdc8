#include "sut/targets/jvm/driver/absolute_paths.hpp"

#include <algorithm>

namespace jmemcheck::jvm {

std::string with_absolute_paths(std::string_view argument, const std::filesystem::path& folder) {
  std::string result;
  for (std::size_t start = 0; start <= argument.size();) {
    const std::size_t end = std::min(argument.find_first_of(":=,@", start), argument.size());
    const std::string_view part = argument.substr(start, end - start);
    std::error_code unreadable;
    const bool is_path =
        part.find_first_of("./") != std::string_view::npos && std::filesystem::exists(folder / part, unreadable);
    result.append(is_path ? std::filesystem::absolute(folder / part).string() : std::string(part))
        .append(argument.substr(end, 1));
    start = end + 1;
  }
  return result;
}

}  // namespace jmemcheck::jvm
