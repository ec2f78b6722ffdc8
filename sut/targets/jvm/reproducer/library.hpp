// The Java text in java/, embedded when the program was built: a form for each operation, and the members that forms
// may name.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace jmemcheck::jvm::reproducer {

std::string_view embedded_members();
std::string_view embedded_forms();

// docs/reproducers.md describes the keys.
struct Form {
  bool has(const std::string& key) const { return texts.contains(key); }
  // Empty if the form lacks the key.
  const std::string& operator[](const std::string& key) const;

  std::map<std::string, std::string> texts;
  std::vector<std::string> declarations;
  // By symptom, the condition under which the fault has shown.
  std::map<std::string, std::string> faults;
};

bool has_form(std::string_view name);

// With each variant whose guard `holds`.
Form form_named(std::string_view name, const std::function<bool(std::string_view guard)>& holds);

// The names in Java code, apart from comments, literals and what follows a dot.
std::set<std::string> names_in(std::string_view code);

// The members that the code names, and those that they name: all the fields as the first, and `main` last.
std::vector<std::string> members_for(std::string_view code);

}  // namespace jmemcheck::jvm::reproducer
