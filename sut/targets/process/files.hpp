// Writes whole files. Each function throws std::system_error, which names the file.
#pragma once

#include <filesystem>
#include <string_view>

namespace jmemcheck {

void write_file(const std::filesystem::path& file, std::string_view bytes);

// Writes the whole file or leaves the old one. It keeps its permissions, and a link to it stays a link.
void write_atomically(const std::filesystem::path& file, std::string_view bytes);

}  // namespace jmemcheck
