// Statements that several scenarios use. Each fill stops a quarter past its limit, so a target that ignores the limit
// is reported and cannot take the machine's memory.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/contract/trace.hpp"
#include "properties/generators/dice.hpp"

namespace jmemcheck::stress {

std::string fill_heap(const TargetTraits& traits, std::int64_t heap_bytes, std::int64_t chunk_bytes);

// With classes of 512 constants.
std::string fill_metadata(const TargetTraits& traits, std::int64_t limit_bytes, std::int64_t per_loader);

// Leaves no room for even the smallest object.
std::string fill_heap_to_the_brim(const TargetTraits& traits, std::int64_t heap_bytes);

// Garbage of three times the heap's size.
std::string turn_over(std::int64_t heap_bytes, std::int64_t chunk_bytes);

// Repeats `round`, which makes `calls` calls of what is to be compiled, until that is hot.
std::string warm_up(const TargetTraits& traits, const std::string& round, std::int64_t calls = 1);

// An operation with its operands for each kind of company that the target can have. The body is to follow.
std::vector<std::string> companies(const TargetTraits& traits, generators::Dice& dice);

// Twice what the target needs for itself, and enough for hundreds of classes.
std::int64_t least_metadata_limit(const TargetTraits& traits);

// Sets metadata_setting().
std::string limit_metadata(const TargetTraits& traits, std::int64_t limit_bytes);

// The limit of metaspace or of the permanent generation, whichever the target has.
Setting metadata_setting(const TargetTraits& traits);

// `statements` is a trace without its first line. Gives nothing if the target lacks what the operations or the settings
// need. Throws TraceError.
std::optional<Trace> trace_for(const TargetTraits& traits, const std::string& statements);

}  // namespace jmemcheck::stress
