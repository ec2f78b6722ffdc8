#include "jmem/strings/strings.hpp"

#include <algorithm>
#include <cstring>

#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

// `fill(char*)` writes the bytes, after the last point at which a collection may happen.
template <typename Fill>
Result<Ref> make_string(Thread& thread, std::size_t length, bool is_wide, Fill fill) {
  const auto type = thread.runtime().parts().string_class.get(thread, "java.lang.String", StringView::Type::kKinds);
  if (!type.ok()) return type.error();
  const auto byte_array = array_class_of(thread, Kind::kByte);
  if (!byte_array.ok()) return byte_array.error();

  // The greatest int is above the limit on arrays.
  const std::size_t size_bytes = std::min<std::size_t>(is_wide ? 2 * length : length, INT32_MAX);
  const Result<Ref> array = thread.new_array<char>(*byte_array.value(), static_cast<std::int32_t>(size_bytes));
  if (!array.ok()) return array;
  const Local value(thread, array.value());
  const Result<Ref> string = thread.new_instance(StringView::Type(*type.value()));
  if (!string.ok()) return string;

  thread.set<Ref>(string.value(), StringView::Type::field(StringView::kValue), value);
  thread.set<bool>(string.value(), StringView::Type::field(StringView::kIsWide), is_wide);
  fill(thread.elements<char>(value).data());
  return string;
}

char* append(char* out, const StringView& text, bool as_wide) {
  if (text.is_wide() == as_wide) return std::ranges::copy(text.bytes(), out).out;
  const auto widen = [](char byte) -> char16_t { return static_cast<std::uint8_t>(byte); };
  return reinterpret_cast<char*>(std::ranges::transform(text.bytes(), reinterpret_cast<char16_t*>(out), widen).out);
}

}  // namespace

Result<Ref> new_latin1_string(Thread& thread, std::string_view latin1) {
  return make_string(thread, latin1.size(), false, [&](char* out) { latin1.copy(out, latin1.size()); });
}

Result<Ref> new_string(Thread& thread, std::u16string_view utf16) {
  const bool is_wide = std::ranges::any_of(utf16, [](char16_t unit) { return unit > 0xFF; });
  return make_string(thread, utf16.size(), is_wide, [&](char* out) {
    if (is_wide) {
      std::memcpy(out, utf16.data(), 2 * utf16.size());
    } else {
      std::ranges::transform(utf16, out, [](char16_t unit) { return static_cast<char>(unit); });
    }
  });
}

Result<Ref> concatenate(Thread& thread, Ref first, Ref second) {
  const StringView head(thread, first);
  const StringView tail(thread, second);
  if (JMEM_PLANTED(thread.runtime().config(), kConcatenationReuses) && tail.length() == 0) return first;
  const bool is_wide = head.is_wide() || tail.is_wide();
  const Local held_first(thread, first);
  const Local held_second(thread, second);
  return make_string(thread, static_cast<std::size_t>(head.length()) + tail.length(), is_wide, [&](char* out) {
    append(append(out, StringView(thread, held_first), is_wide), StringView(thread, held_second), is_wide);
  });
}

Ref intern(Thread& thread, Ref string) {
  JMEM_DCHECK(is_string(thread, string), "object {} is no string", word_index(string));
  if (JMEM_PLANTED(thread.runtime().config(), kInternCopies)) {
    const Local original(thread, string);
    const Result<Ref> copy = new_string(thread, StringView(thread, string).to_utf16());
    string = copy.ok() ? copy.value() : original.get();
  }
  return thread.runtime().parts().interned.intern(thread, string);
}

std::size_t interned_count(Thread& thread) { return thread.runtime().parts().interned.size(); }

bool is_string(const Thread& thread, Ref object) {
  return object != kNull && thread.runtime().parts().string_class.is(thread.class_of(object));
}

std::u16string StringView::to_utf16() const {
  std::u16string text(static_cast<std::size_t>(length()), u'\0');
  append(reinterpret_cast<char*>(text.data()), *this, true);
  return text;
}

std::int32_t string_hash(Thread& thread, Ref string) {
  const Field field = StringView::Type::field(StringView::kHash);
  auto hash = thread.get_volatile<std::uint32_t>(string, field);
  if (hash == 0) {
    const StringView text(thread, string);
    for (std::int32_t i = 0; i < text.length(); ++i) hash = 31 * hash + text[i];
    thread.set_volatile<std::uint32_t>(string, field, hash);
  }
  return static_cast<std::int32_t>(hash);
}

}  // namespace jmem
