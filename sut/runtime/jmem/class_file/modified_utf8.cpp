#include "jmem/class_file/modified_utf8.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace jmem {
namespace {

// One UTF-16 code unit. A size of zero means that the text does not start with one.
struct CodeUnit {
  std::uint32_t value = 0;
  std::size_t size_bytes = 0;
};

CodeUnit decode(std::string_view text) {
  const auto byte = [&](std::size_t i) -> std::uint32_t {
    return i < text.size() ? static_cast<std::uint8_t>(text[i]) : 0;
  };
  const auto continues = [&](std::size_t i) { return (byte(i) & 0xC0) == 0x80; };
  if (byte(0) != 0 && byte(0) < 0x80) return {byte(0), 1};
  if ((byte(0) & 0xE0) == 0xC0 && continues(1)) return {(byte(0) & 0x1F) << 6 | (byte(1) & 0x3F), 2};
  if ((byte(0) & 0xF0) == 0xE0 && continues(1) && continues(2)) {
    return {(byte(0) & 0x0F) << 12 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F), 3};
  }
  return {};
}

bool is_overlong(CodeUnit unit) {
  return (unit.size_bytes == 2 && unit.value != 0 && unit.value < 0x80) || (unit.size_bytes == 3 && unit.value < 0x800);
}

void append_escape(std::string& out, char letter, std::uint32_t value, int digits) {
  out += {'\\', letter};
  while (digits-- > 0) out += "0123456789abcdef"[value >> (4 * digits) & 0xF];
}

}  // namespace

bool is_modified_utf8(std::string_view text, bool allow_overlong) {
  const auto is_plain = [](char byte) { return static_cast<signed char>(byte) > 0; };
  text.remove_prefix(std::ranges::find_if_not(text, is_plain) - text.begin());
  while (!text.empty()) {
    const CodeUnit unit = decode(text);
    if (unit.size_bytes == 0 || (!allow_overlong && is_overlong(unit))) return false;
    text.remove_prefix(unit.size_bytes);
  }
  return true;
}

std::u16string to_utf16(std::string_view modified_utf8) {
  std::u16string out;
  for (CodeUnit unit; (unit = decode(modified_utf8)).size_bytes != 0; modified_utf8.remove_prefix(unit.size_bytes)) {
    out += static_cast<char16_t>(unit.value);
  }
  return out;
}

std::string to_modified_utf8(std::u16string_view utf16) {
  std::string out;
  for (const char16_t unit : utf16) {
    const int continuations = unit != 0 && unit < 0x80 ? 0 : unit < 0x800 ? 1 : 2;
    constexpr int kLeadingBits[] = {0, 0xC0, 0xE0};
    out += static_cast<char>(kLeadingBits[continuations] | unit >> 6 * continuations);
    for (int i = continuations; i-- > 0;) out += static_cast<char>(0x80 | (unit >> 6 * i & 0x3F));
  }
  return out;
}

std::string printable_utf8(std::string_view modified_utf8) {
  std::string out;
  for (std::string_view text = modified_utf8; !text.empty();) {
    const CodeUnit unit = decode(text);
    const CodeUnit low = (unit.value & 0xFC00) == 0xD800 ? decode(text.substr(3)) : CodeUnit{};
    std::size_t used_bytes = unit.size_bytes;
    if (unit.size_bytes == 0) {
      append_escape(out, 'x', static_cast<std::uint8_t>(text[0]), 2);
      used_bytes = 1;
    } else if ((low.value & 0xFC00) == 0xDC00) {
      const std::uint32_t code_point = 0x10000 + ((unit.value & 0x3FF) << 10 | (low.value & 0x3FF));
      out += static_cast<char>(0xF0 | code_point >> 18);
      for (const int shift : {12, 6, 0}) out += static_cast<char>(0x80 | (code_point >> shift & 0x3F));
      used_bytes = 6;
    } else if (unit.value < 0x20 || (unit.value >= 0x7F && unit.value < 0xA0) || (unit.value & 0xF800) == 0xD800 ||
               is_overlong(unit)) {
      append_escape(out, 'u', unit.value, 4);
    } else {
      out += text.substr(0, used_bytes);
    }
    text.remove_prefix(used_bytes);
  }
  return out;
}

}  // namespace jmem
