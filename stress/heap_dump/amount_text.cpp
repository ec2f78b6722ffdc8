#include "stress/heap_dump/amount_text.hpp"

#include <fmt/core.h>

namespace jmemcheck::heap_dump {

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double scaled = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; scaled >= 1024; ++prefix) scaled /= 1024;
  return fmt::format("{:.1f} {}iB", scaled, *prefix);
}

std::string format_share(std::uint64_t part, std::uint64_t whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0.0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace jmemcheck::heap_dump
