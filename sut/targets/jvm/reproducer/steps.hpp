// The steps of a trace as Java statements, along the course that its execution took.
#pragma once

#include "sut/targets/jvm/reproducer/draft.hpp"

namespace jmemcheck::jvm::reproducer {

// Whether a reproducer can hold the operation.
bool has_java_form(const OperationInfo& operation);

// Ends with the outermost step that holds the failure. Adds what the statements need to the draft.
// Throws std::length_error where they would be too many to read.
std::string write_steps(Draft& draft);

}  // namespace jmemcheck::jvm::reproducer
