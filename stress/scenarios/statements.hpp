// Statements that several scenarios use. Each fill stops a quarter past its limit, so a target that ignores the limit
// is reported and cannot take the machine's memory.
#pragma once

#include <optional>
#include <string>

#include "model/contract/trace.hpp"

namespace jmemcheck::stress {

std::string fill_heap(const TargetTraits& traits, std::int64_t heap_bytes, std::int64_t chunk_bytes);

// With classes of 512 constants.
std::string fill_metadata(const TargetTraits& traits, std::int64_t limit_bytes, std::int64_t per_loader);

// The limit of metaspace or of the permanent generation, whichever the target has.
Setting metadata_setting(const TargetTraits& traits);

// `statements` is a trace without its first line. Gives nothing if the target lacks what the operations or the settings
// need. Throws TraceError.
std::optional<Trace> trace_for(const TargetTraits& traits, const std::string& statements);

}  // namespace jmemcheck::stress
