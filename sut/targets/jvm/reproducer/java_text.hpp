// The contract's values, types and bytes as Java source. All of it is ASCII.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/contract/observation.hpp"

namespace jmemcheck::jvm::reproducer {

std::vector<std::string_view> split(std::string_view text, std::string_view separator);
// Leaves the empty parts out.
std::string join(const std::vector<std::string>& parts, std::string_view separator);
inline std::string lines(const std::vector<std::string>& parts) { return join(parts, "\n"); }
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Every line that is not empty, by two spaces.
std::string indented(std::string_view text);
// "head {", the indented body, and "}".
std::string braced(std::string_view head, std::string_view body);
// Separated by commas; on lines of their own if they are long.
std::string arguments(const std::vector<std::string>& parts);

std::string slot_name(std::int64_t index);
std::string literal(Kind kind, Word value);
// An int where that holds it, and else a long.
std::string number(std::int64_t value);
std::string string_literal(std::string_view text);
// Text that stays within one line of a `//` comment.
std::string comment_text(std::string_view text);

// "new C0()", or "new int[2][n][]" with one or more lengths.
std::string creation(Type type, const std::vector<std::string>& lengths);
// Between a primitive of the kind and its word, a long.
std::string to_word(Kind kind, std::string_view value);
std::string from_word(Kind kind, std::string_view word);

// An expression for the bytes. A class of the probe becomes the nested class of the same name.
std::string class_file_literal(std::string_view bytes);

// Whether the model's subject is a way from a slot, as in "s0.C1.f0[3]"; and an expression that goes it.
bool is_place(std::string_view subject);
std::string place(std::string_view subject, Kind kind);

// The condition that an object is not as the view has it. Which slots hold it counts only `by_identity`.
std::string differs(std::string_view object, Word view, bool by_identity = true);

}  // namespace jmemcheck::jvm::reproducer
