// Sizes and shares, rounded for people to read.
#pragma once

#include <cstdint>
#include <string>

namespace jmemcheck::heap_dump {

std::string format_bytes(std::uint64_t bytes);                      // "12.5 MiB"
std::string format_share(std::uint64_t part, std::uint64_t whole);  // "97.3%"

}  // namespace jmemcheck::heap_dump
