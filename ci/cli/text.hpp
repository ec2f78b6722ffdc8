// Keeps text from a user or a target text, wherever it is shown.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <string_view>

namespace jmemcheck::cli {

// With each control character made visible, so that it neither breaks a line nor steers a terminal.
std::string one_line(std::string_view text);

// Unlike fmt::print it does not throw if the output is lost, so the work goes on. main() reports the loss.
template <class... Arguments>
void print_out(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::fputs(fmt::format(format, std::forward<Arguments>(arguments)...).c_str(), stdout);
}

// Writes a message of one or more lines to standard error, after the program's name.
void print_error(std::string_view message);

}  // namespace jmemcheck::cli
