// Turns the figures of an analysis into the likely reasons why memory ran out. docs/heap-dumps.md lists the thresholds.
#pragma once

#include <cstdint>
#include <vector>

#include "stress/heap_dump/analysis.hpp"

namespace jmemcheck::heap_dump {

inline constexpr std::uint64_t many_loaders = 100;

std::vector<Diagnosis> diagnose(const Analysis& analysis);

const char* name_of(Diagnosis::Kind kind);

}  // namespace jmemcheck::heap_dump
