#include "jmem/class_file/grammar.hpp"

#include <algorithm>
#include <cstddef>

namespace jmem::class_file {
namespace {

constexpr std::size_t max_array_dimensions = 255;
constexpr unsigned max_parameter_slots = 255;

bool is_separator(char c) { return c == '.' || c == ';' || c == '[' || c == '/'; }

bool is_unqualified_name(std::string_view text) { return !text.empty() && std::ranges::none_of(text, is_separator); }

bool is_binary_name(std::string_view text) {
  char previous = '/';
  for (const char c : text) {
    if (is_separator(c) && (c != '/' || previous == '/')) return false;
    previous = c;
  }
  return previous != '/';
}

// Removes one field type from the front of `text`.
bool take_field_type(std::string_view& text) {
  const std::size_t dimensions = text.find_first_not_of('[');
  if (dimensions > max_array_dimensions) return false;
  text.remove_prefix(dimensions);
  std::size_t last = 0;
  if (text.front() == 'L') {
    last = text.find(';');
    if (last == std::string_view::npos || !is_binary_name(text.substr(1, last - 1))) return false;
  } else if (std::string_view("BCDFIJSZ").find(text.front()) == std::string_view::npos) {
    return false;
  }
  text.remove_prefix(last + 1);
  return true;
}

bool is_field_descriptor(std::string_view text) { return take_field_type(text) && text.empty(); }

}  // namespace

std::optional<unsigned> parameter_slots(std::string_view method_descriptor) {
  if (!method_descriptor.starts_with('(')) return std::nullopt;
  std::string_view text = method_descriptor.substr(1);
  unsigned slots = 0;
  while (!text.starts_with(')')) {
    slots += text.starts_with('J') || text.starts_with('D') ? 2 : 1;
    if (slots > max_parameter_slots || !take_field_type(text)) return std::nullopt;
  }
  if (text != ")V" && !is_field_descriptor(text.substr(1))) return std::nullopt;
  return slots;
}

bool matches(Grammar grammar, std::string_view text) {
  switch (grammar) {
    case Grammar::class_name:
      return text.starts_with('[') ? is_field_descriptor(text) : is_binary_name(text);
    case Grammar::field_name:
      return is_unqualified_name(text);
    case Grammar::method_name:
      return text == "<init>" || text == "<clinit>" ||
             (is_unqualified_name(text) && std::ranges::none_of(text, [](char c) { return c == '<' || c == '>'; }));
    case Grammar::field_descriptor:
      return is_field_descriptor(text);
    case Grammar::method_descriptor:
      return parameter_slots(text).has_value();
  }
  return false;
}

const char* describe(Grammar grammar) {
  constexpr const char* names[] = {"class name", "field name", "method name", "field descriptor", "method descriptor"};
  return names[static_cast<std::size_t>(grammar)];
}

}  // namespace jmem::class_file
