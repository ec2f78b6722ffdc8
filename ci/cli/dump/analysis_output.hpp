// The two printed forms of a heap dump's analysis. docs/heap-dumps.md describes the JSON.
#pragma once

#include <string>

#include "stress/heap_dump/analysis.hpp"

namespace jmemcheck::cli {

void print_analysis(const std::string& file, const heap_dump::Analysis& analysis);

std::string analysis_json(const std::string& file, const heap_dump::Analysis& analysis);

}  // namespace jmemcheck::cli
