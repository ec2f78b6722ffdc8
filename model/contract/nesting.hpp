// Which operations a body may hold. Deleting operations never breaks these rules, so shrinking keeps them.
//
// - A `fork` runs beside other threads, so it holds only operations that touch nothing but their thread's slots,
// ballast
//   and stack: those on objects, arrays and the heap, `repeat`, the descents, `synchronized`, `wait` and `notify`.
// - An `on_thread` inside a `synchronized` holds no `synchronized`, which could wait for the thread that waits for it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/contract/operation.hpp"

namespace jmemcheck {

// `enclosing` has the outermost operation first. Gives the reason if `inner` may not stand there.
std::optional<std::string> nesting_fault(std::span<const OpCode> enclosing, OpCode inner);

}  // namespace jmemcheck
