// The forms of names (JVMS 4.2) and descriptors (JVMS 4.3).
#pragma once

#include <optional>
#include <string_view>

namespace jmem::class_file {

enum class Grammar { class_name, field_name, method_name, field_descriptor, method_descriptor };

// A class name may be an array's descriptor, as in a Class constant.
bool matches(Grammar grammar, std::string_view text);

const char* describe(Grammar grammar);

// The local-variable slots that a method's parameters take, if the descriptor is well formed.
std::optional<unsigned> parameter_slots(std::string_view method_descriptor);

}  // namespace jmem::class_file
