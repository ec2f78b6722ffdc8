// The ordinary steps of a program, which scenarios use too.
#pragma once

#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

// Puts a new small object into the slot and, where it has room for one, writes a value by which it can be recognised.
void create_marked_object(TraceBuilder& builder, Slot slot);

// One cheap creation, read or write.
void mutate(TraceBuilder& builder);

// Reads back what every slot leads to, and asks again for the hashes.
void audit(TraceBuilder& builder);

}  // namespace jmemcheck::generators
