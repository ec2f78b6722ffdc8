// The text encoding of class files and heap dumps (JVMS 4.4.7).
#pragma once

#include <string>
#include <string_view>

namespace jmem {

// Compilers before Java 1.4 wrote characters in more bytes than they need, which `allow_overlong` accepts.
bool is_modified_utf8(std::string_view text, bool allow_overlong);

// The text must be well-formed.
std::u16string to_utf16(std::string_view modified_utf8);
std::string to_modified_utf8(std::u16string_view utf16);

// Standard UTF-8 that is safe to print. Control characters and lone surrogates become \uXXXX, stray bytes \xXX.
std::string printable_utf8(std::string_view modified_utf8);

}  // namespace jmem
