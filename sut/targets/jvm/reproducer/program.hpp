// Writes the Java program that shows a failure. docs/reproducers.md describes it.
#pragma once

#include <chrono>
#include <string>

#include "model/contract/failure.hpp"
#include "model/contract/trace.hpp"

namespace jmemcheck::jvm::reproducer {

// The lines that a program prints begin so. After the first comes one of the others, unless the VM dies.
inline constexpr std::string_view started_mark = "Repro: checking ";
inline constexpr std::string_view failed_mark = "Repro: FAILED ";
inline constexpr std::string_view passed_mark = "Repro: passed";
inline constexpr std::string_view diverged_mark = "Repro: no verdict";

struct Program {
  // The public class Repro with its imports, in ASCII.
  std::string code;
  // Without one, it only takes the steps.
  bool has_check;
  // Whether it needs Java 8, for default methods. All else is Java 5.
  bool needs_java_8;
};

// A step that shows no progress for `silence` counts as hung. Throws std::length_error for a trace that is too long.
Program write_program(const Trace& trace, const Failure& failure, std::chrono::milliseconds silence);

// The comment at the head of the file. The commands are for a shell.
std::string write_header(const Failure& failure, std::string_view vm, const std::vector<std::string>& commands);

}  // namespace jmemcheck::jvm::reproducer
