// The text form of primitive values and sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/contract/types.hpp"

namespace jmemcheck {

// Integers in decimal, "true" and "false", and the shortest decimal that reads back as the same float or double.
std::string format_value(Kind kind, Word value);

// Takes lower-case text. Gives nothing if it is no value of the kind.
std::optional<Word> parse_value(Kind kind, std::string_view text);

std::optional<std::int64_t> parse_integer(std::string_view text);

// Bytes, with the largest of the suffixes k, m and g that is exact.
std::string format_size(std::int64_t bytes);
std::optional<std::int64_t> parse_size(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace jmemcheck
