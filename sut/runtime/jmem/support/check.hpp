// Assertions of internal invariants and of an embedder's preconditions. A failed one prints its values and aborts.
#pragma once

#include <fmt/core.h>

namespace jmem {

// Checked builds evaluate JMEM_DCHECK, poison freed memory and verify the heap after each collection. The build with
// planted faults is never one, because there the suite has to notice the damage, not the runtime.
#if defined(NDEBUG) || defined(JMEM_PLANTED_FAULTS)
inline constexpr bool kCheckedBuild = false;
#else
inline constexpr bool kCheckedBuild = true;
#endif

[[noreturn]] void abort_with_message(const char* file, int line, fmt::string_view format, fmt::format_args values);

template <typename... Values>
[[noreturn, gnu::cold, gnu::noinline]] void fail_check(const char* file, int line, const char* format,
                                                       Values... values) {
  abort_with_message(file, line, format, fmt::make_format_args(values...));
}

}  // namespace jmem

// [[likely]] means nine times in ten to GCC, which then still spends registers and jumps on the other path.
#define JMEM_NEARLY_ALWAYS(condition) __builtin_expect_with_probability(!!(condition), 1, 0.999)

#define JMEM_CHECK(condition, ...) \
  (__builtin_expect(!!(condition), 1) ? void() : ::jmem::fail_check(__FILE__, __LINE__, __VA_ARGS__))

#define JMEM_DCHECK(condition, ...) (::jmem::kCheckedBuild ? JMEM_CHECK(condition, __VA_ARGS__) : void())
