#include "sut/targets/jvm/reproducer/library.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "sut/targets/jvm/reproducer/java_text.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

// "name", "name like other" or "name @guard", and then its keys with their texts.
struct FormEntry {
  std::vector<std::string_view> heading;
  std::vector<std::pair<std::string, std::string>> keys;
};

// A text goes on in the lines that are indented as far as its start.
std::vector<FormEntry> parse_forms() {
  std::vector<FormEntry> entries;
  std::string blank_lines;
  for (const std::string_view line : split(embedded_forms(), "\n")) {
    const std::size_t depth = line.find_first_not_of(' ');
    if (line.empty() || line.starts_with('#')) {
      blank_lines += '\n';
      continue;
    }
    if (depth == 0) {
      entries.push_back({split(line, " ")});
    } else if (depth == 2) {
      const std::size_t end = std::min(line.find(' ', depth), line.size());
      entries.back().keys.emplace_back(line.substr(depth, end - depth), line.substr(std::min(end + 1, line.size())));
    } else {
      auto& [key, text] = entries.back().keys.back();
      text.append(blank_lines).append("\n").append(line.substr(std::min(depth, key.size() + 3)));
    }
    blank_lines.clear();
  }
  return entries;
}

const std::vector<FormEntry>& form_entries() {
  static const std::vector<FormEntry> entries = parse_forms();
  return entries;
}

void overlay(Form& form, std::string_view name, const std::function<bool(std::string_view)>& holds) {
  for (const auto& [heading, keys] : form_entries()) {
    if (heading.front() != name || (heading.size() == 2 && !holds(heading[1].substr(1)))) {
      continue;
    }
    if (heading.size() == 3) {
      overlay(form, heading[2], holds);
    }
    for (const auto& [key, text] : keys) {
      if (key == "declare") {
        form.declarations.push_back(text);
      } else if (key == "fault") {
        const std::size_t colon = text.find(": ");
        for (const std::string_view symptom : split(std::string_view(text).substr(0, colon), " ")) {
          form.faults[std::string(symptom)] = text.substr(colon + 2);
        }
      } else {
        form.texts[key] = text;
      }
    }
  }
}

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Calls `visit(name, position)`.
template <class Visit>
void for_each_name(std::string_view code, Visit visit) {
  for (std::size_t at = 0, end = 1; at < code.size(); at = end++) {
    const std::string_view rest = code.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      end = std::min(code.find(rest[1] == '/' ? "\n" : "*/", at), code.size());
    } else if (rest.starts_with('"')) {
      while (code[end] != '"') {
        end += code[end] == '\\' ? 2 : 1;
      }
      ++end;
    } else if (is_name_letter(code[at])) {
      end = std::find_if_not(code.begin() + at, code.end(), is_name_letter) - code.begin();
      const std::string_view before = code.substr(0, at);
      if (!before.ends_with('.') || before.ends_with("program.")) {
        visit(code.substr(at, end - at), at);
      }
    }
  }
}

struct JavaMember {
  std::string name;
  std::string text;
  bool is_field = false;
};

// The name is the word after `class` or `interface`, or else the last before the parameters or the value.
JavaMember member_of(std::string text) {
  JavaMember member{.text = std::move(text)};
  std::string_view previous;
  for_each_name(member.text, [&](std::string_view name, std::size_t at) {
    const char next = member.text[member.text.find_first_not_of(' ', at + name.size())];
    const bool is_annotation = at > 0 && member.text[at - 1] == '@';
    if (member.name.empty() && !is_annotation &&
        (previous == "class" || previous == "interface" || next == '(' || next == '=' || next == ';')) {
      member.name = name;
      member.is_field = next == '=' || next == ';';
    }
    previous = name;
  });
  return member;
}

// What is indented lies within a file's class, and a member ends with an outermost line that ends in `;` or `}`.
std::vector<JavaMember> parse_members() {
  std::vector<JavaMember> members;
  std::string text;
  for (const std::string_view line : split(embedded_members(), "\n")) {
    if (line.starts_with("  ") || (line.empty() && !text.empty())) {
      text.append(text.empty() ? "" : "\n").append(line.substr(line.empty() ? 0 : 2));
    }
    if (line.find_first_not_of(' ') == 2 && (line.ends_with(';') || line.ends_with('}'))) {
      members.push_back(member_of(std::exchange(text, "")));
    }
  }
  std::ranges::stable_partition(members, &JavaMember::is_field);
  return members;
}

}  // namespace

const std::string& Form::operator[](const std::string& key) const {
  static const std::string none;
  const auto found = texts.find(key);
  return found == texts.end() ? none : found->second;
}

bool has_form(std::string_view name) {
  return std::ranges::any_of(form_entries(), [&](const FormEntry& entry) { return entry.heading.front() == name; });
}

Form form_named(std::string_view name, const std::function<bool(std::string_view guard)>& holds) {
  Form form;
  overlay(form, "*", holds);
  overlay(form, name, holds);
  return form;
}

std::set<std::string> names_in(std::string_view code) {
  std::set<std::string> names;
  for_each_name(code, [&](std::string_view name, std::size_t /*at*/) { names.emplace(name); });
  return names;
}

std::vector<std::string> members_for(std::string_view code) {
  static const std::vector<JavaMember> all = parse_members();
  std::set<std::string> named = names_in(code);
  named.emplace("main");
  std::vector<std::string> chosen;
  for (std::size_t known = 0; known != named.size();) {
    known = named.size();
    chosen.clear();
    for (const JavaMember& member : all) {
      if (named.contains(member.name)) {
        named.merge(names_in(member.text));
        if (member.is_field && !chosen.empty()) {
          chosen.back() += '\n' + member.text;
        } else {
          chosen.push_back(member.text);
        }
      }
    }
  }
  return chosen;
}

}  // namespace jmemcheck::jvm::reproducer
