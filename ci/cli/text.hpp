// Keeps text from a user or a target text, wherever it is shown.
#pragma once

#include <string>
#include <string_view>

namespace jmemcheck::cli {

// With each control character made visible, so that it neither breaks a line nor steers a terminal.
std::string one_line(std::string_view text);

// Writes a message of one or more lines to standard error, after the program's name.
void print_error(std::string_view message);

}  // namespace jmemcheck::cli
