#include "model/contract/text/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

namespace jmemcheck {
namespace {

constexpr std::string_view size_suffixes = "kmg";

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

template <class Real, class Bits>
std::optional<Word> parse_real(Kind kind, std::string_view text) {
  const auto real = parse_whole<Real>(text);
  return real ? std::optional(canonical_value(kind, std::bit_cast<Bits>(*real))) : std::nullopt;
}

}  // namespace

std::string format_value(Kind kind, Word value) {
  switch (kind) {
    case Kind::boolean:
      return value != 0 ? "true" : "false";
    case Kind::single:
      return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    case Kind::double_:
      return fmt::format("{}", std::bit_cast<double>(value));
    default:
      return std::to_string(static_cast<std::int64_t>(value));
  }
}

std::optional<Word> parse_value(Kind kind, std::string_view text) {
  switch (kind) {
    case Kind::boolean:
      return text == "true" || text == "false" ? std::optional<Word>(text == "true") : std::nullopt;
    case Kind::single:
      return parse_real<float, std::uint32_t>(kind, text);
    case Kind::double_:
      return parse_real<double, Word>(kind, text);
    default:
      const std::optional<Word> number = parse_integer(text);
      return number && canonical_value(kind, *number) == *number ? number : std::nullopt;
  }
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole<std::int64_t>(text); }

std::string format_size(std::int64_t bytes) {
  std::string suffix;
  for (const char larger : size_suffixes) {
    if (bytes == 0 || bytes % 1024 != 0) {
      break;
    }
    bytes /= 1024;
    suffix = larger;
  }
  return std::to_string(bytes) + suffix;
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  std::int64_t unit = 1;
  if (const std::size_t power = text.empty() ? std::string_view::npos : size_suffixes.find(lower_case(text).back());
      power != std::string_view::npos) {
    unit <<= 10 * (power + 1);
    text.remove_suffix(1);
  }
  const auto count = parse_integer(text);
  std::int64_t bytes = 0;
  return count && *count >= 0 && !__builtin_mul_overflow(*count, unit, &bytes) ? std::optional(bytes) : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

}  // namespace jmemcheck
