// Carries traces to another process of the same program as plain bytes, which is far quicker than their text.
#pragma once

#include <cstddef>
#include <span>

#include "model/contract/trace.hpp"

namespace jmemcheck::in_process {

// Writes the traces one after another. Gives false if they do not fit.
bool pack(std::span<const Trace> traces, std::span<std::byte> room);

// Takes the first trace off bytes that pack() wrote. It reuses the memory that `trace` has.
void unpack(std::span<const std::byte>& bytes, Trace& trace);

}  // namespace jmemcheck::in_process
