// java.lang.String, laid out as in HotSpot from release 9: an object, and a byte array that holds one byte for each
// character if all are Latin-1 and two otherwise. Equal strings therefore have equal bytes.
// Threading: any attached thread. Strings are immutable.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "jmem/threads/thread.hpp"

namespace jmem {

// Each makes a new string and may collect, so the text must lie outside the heap. They fail as new_array does.
Result<Ref> new_latin1_string(Thread& thread, std::string_view latin1);
Result<Ref> new_string(Thread& thread, std::u16string_view utf16);
// The + operator: a new string even where one operand is empty.
Result<Ref> concatenate(Thread& thread, Ref first, Ref second);

// String.intern: the one string that stands for all equal ones, which is the argument if there was none yet. The table
// keeps no string alive. Does not collect.
Ref intern(Thread& thread, Ref string);
// Dead strings count until a collection finds them.
std::size_t interned_count(Thread& thread);

// False for null.
bool is_string(const Thread& thread, Ref object);

// Reads a string in place. It is valid for as long as the Ref is.
class StringView {
 public:
  enum FieldIndex : std::uint8_t { kValue, kHash, kIsWide };
  using Type = FixedClass<Kind::kReference, Kind::kInt, Kind::kBoolean>;

  StringView(const ObjectAccess& objects, Ref string) {
    const std::span<char> value = objects.elements<char>(objects.get<Ref>(string, Type::field(kValue)));
    bytes_ = {value.data(), value.size()};
    is_wide_ = objects.get<bool>(string, Type::field(kIsWide));
  }

  std::int32_t length() const { return static_cast<std::int32_t>(bytes_.size() >> (is_wide_ ? 1 : 0)); }
  char16_t operator[](std::int32_t index) const {
    return is_wide_ ? reinterpret_cast<const char16_t*>(bytes_.data())[index]
                    : static_cast<std::uint8_t>(bytes_[index]);
  }
  std::u16string to_utf16() const;

  bool is_wide() const { return is_wide_; }
  std::string_view bytes() const { return bytes_; }

  // String.equals.
  bool operator==(const StringView&) const = default;

 private:
  std::string_view bytes_;
  bool is_wide_;
};

// String.hashCode, which the string remembers.
std::int32_t string_hash(Thread& thread, Ref string);

}  // namespace jmem
