// The text form of a trace, which docs/traces.md describes.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/contract/trace.hpp"

namespace jmemcheck {

inline constexpr std::string_view trace_magic = "jmemcheck-trace";
inline constexpr int trace_format_version = 1;

// Its message starts with the file and, where one is at fault, the line.
class TraceError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string format_trace(const Trace& trace);

// One operation of the trace, without its body.
std::string format_operation(const Trace& trace, const Operation& operation);

// "C1.f0".
std::string name_of(FieldId field);

// Both throw TraceError. `file_name` serves only the message.
Trace parse_trace(std::string_view text, std::string_view file_name);
Trace read_trace(const std::filesystem::path& file);

}  // namespace jmemcheck
