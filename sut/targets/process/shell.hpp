// Commands as a POSIX shell sees them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace jmemcheck {

// A command line from which a POSIX shell gets exactly these words.
std::string shell_command(const std::vector<std::string>& words);

// The first executable file of that name in the folders of PATH.
std::optional<std::filesystem::path> find_on_path(const std::string& program);

}  // namespace jmemcheck
