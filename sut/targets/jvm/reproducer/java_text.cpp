#include "sut/targets/jvm/reproducer/java_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/contract/text/values.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

bool is_printable(char c) { return c >= ' ' && c <= '~'; }

std::string real_literal(Kind kind, Word value) {
  const std::string text = format_value(kind, value);
  const std::string_view box = kind == Kind::single ? "Float" : "Double";
  if (text.ends_with("nan")) {
    return fmt::format("{}.NaN", box);
  }
  if (text.ends_with("inf")) {
    return fmt::format("{}.{}_INFINITY", box, text.starts_with('-') ? "NEGATIVE" : "POSITIVE");
  }
  return text + (kind == Kind::single ? 'f' : 'd');
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    parts.push_back(text.substr(at, end - at));
    at = end + separator.size();
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    text.append(text.empty() || part.empty() ? "" : separator).append(part);
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (const std::string_view part : split(text, from)) {
    result.append(part).append(to);
  }
  result.resize(result.size() - to.size());
  return result;
}

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : split(text, "\n")) {
    result.append(line.empty() ? "" : "  ").append(line).append("\n");
  }
  result.pop_back();
  return result;
}

std::string braced(std::string_view head, std::string_view body) {
  return body.empty() ? fmt::format("{} {{}}", head) : fmt::format("{} {{\n{}\n}}", head, indented(body));
}

std::string arguments(const std::vector<std::string>& parts) {
  constexpr std::size_t longest_line = 80;
  const std::string together = join(parts, ", ");
  return together.size() <= longest_line ? together : '\n' + indented(indented(join(parts, ",\n")));
}

std::string slot_name(std::int64_t index) { return fmt::format("s{}", index); }

std::string literal(Kind kind, Word value) {
  switch (kind) {
    case Kind::single:
    case Kind::double_:
      return real_literal(kind, value);
    case Kind::boolean:
      return format_value(kind, value);
    default:
      return number(static_cast<std::int64_t>(value));
  }
}

std::string number(std::int64_t value) {
  return fmt::format("{}{}", value, value < int_min || value > int_max ? "L" : "");
}

std::string string_literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (!is_printable(c)) {
      quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    }
  }
  return quoted + '"';
}

// A compiler reads a backslash and a `u` as an escape even in a comment.
std::string comment_text(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_safe = is_printable(c) && !(c == 'u' && line.ends_with('\\'));
    line += is_safe ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return line;
}

std::string creation(Type type, const std::vector<std::string>& lengths) {
  if (!type.is_array()) {
    return fmt::format("new {}()", name_of(type));
  }
  std::string text = fmt::format("new {}", name_of(type.base()));
  for (int dimension = 0; dimension < type.dimensions(); ++dimension) {
    text += fmt::format("[{}]", dimension < std::ssize(lengths) ? lengths[dimension] : "");
  }
  return text;
}

std::string to_word(Kind kind, std::string_view value) {
  if (kind == Kind::single || kind == Kind::double_) {
    return fmt::format("bits({})", value);
  }
  return kind == Kind::boolean ? fmt::format("({} ? 1 : 0)", value) : std::string(value);
}

std::string from_word(Kind kind, std::string_view word) {
  switch (kind) {
    case Kind::boolean:
      return fmt::format("({} & 1) != 0", word);
    case Kind::single:
      return fmt::format("Float.intBitsToFloat((int) ({}))", word);
    case Kind::double_:
      return fmt::format("Double.longBitsToDouble({})", word);
    case Kind::long_int:
      return std::string(word);
    default:
      return fmt::format("({}) ({})", name_of(kind), word);
  }
}

std::string class_file_literal(std::string_view bytes) {
  constexpr std::size_t bytes_per_line = 52;
  // The two prefixes are equally long, so the file keeps its structure.
  const std::string file = replace_all(bytes, "probe/", "Repro$");
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < file.size();) {
    if (const std::size_t zeros = std::min(file.find_first_not_of('\0', at), file.size()) - at;
        zeros > bytes_per_line) {
      parts.push_back(fmt::format("\"[{}]\"", zeros));
      at += zeros;
      continue;
    }
    std::string digits;
    for (const std::size_t end = std::min(at + bytes_per_line, file.size()); at < end; ++at) {
      digits += fmt::format("{:02x}", static_cast<unsigned char>(file[at]));
    }
    parts.push_back(string_literal(digits));
  }
  return fmt::format("bytes({})", arguments(parts));
}

bool is_place(std::string_view subject) {
  return subject.size() > 2 && subject[0] == 's' && std::isdigit(subject[1]) != 0;
}

std::string place(std::string_view subject, Kind kind) {
  std::size_t at = subject.find_first_of(".[");
  std::string text(subject.substr(0, at));
  while (at < subject.size()) {
    const bool is_field = subject[at] == '.';
    const std::size_t member = is_field ? subject.find('.', at + 1) : at;
    const std::size_t end = std::min(subject.find_first_of(".[", member + 1), subject.size());
    const std::string type = is_field ? std::string(subject.substr(at + 1, member - at - 1))
                                      : name_of(Type::array_of(end == subject.size() ? kind : Kind::reference));
    text = fmt::format("(({}) {}){}", type, text, subject.substr(member, end - member));
    at = end;
  }
  return text;
}

std::string differs(std::string_view object, Word view, bool by_identity) {
  if (view == 0) {
    return fmt::format("{} != null", object);
  }
  const auto [type, length, slot] = ReferenceView::decode(view);
  std::vector<std::string> conditions{fmt::format("{} == null", object)};
  if (type != foreign_type) {
    conditions.push_back(fmt::format("{}.getClass() != {}.class", object, name_of(type)));
  }
  if (type.is_array()) {
    conditions.push_back(fmt::format("(({}) {}).length != {}", name_of(type), object, length));
  }
  if (by_identity) {
    conditions.push_back(slot == ReferenceView::no_slot ? fmt::format("isInSlot({})", object)
                                                        : fmt::format("{} != {}", object, slot_name(slot)));
  }
  return join(conditions, " || ");
}

}  // namespace jmemcheck::jvm::reproducer
