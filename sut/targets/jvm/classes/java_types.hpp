// The contract's types and words as bytecode sees them.
#pragma once

#include "model/contract/types.hpp"
#include "sut/targets/jvm/bytecode/assembler.hpp"

namespace jmemcheck::jvm {

// Turn the primitive on top of the stack into its word, a long, and back. Both need three operand slots at most.
void convert_to_word(Assembler& code, Kind kind);
void convert_from_word(Assembler& code, Kind kind);

// Turns the length on top of the stack into an array of the type.
void emit_new_array(Assembler& code, Type type);

// Ends a switch whose keys are exhaustive.
void emit_unreachable(Assembler& code);

}  // namespace jmemcheck::jvm
