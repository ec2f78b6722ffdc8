#pragma once

#include <string>
#include <vector>

namespace jmemcheck {

// A command line from which a POSIX shell gets exactly these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace jmemcheck
