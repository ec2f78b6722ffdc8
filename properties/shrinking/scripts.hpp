// Simplifications of a trace's scripted classes.
#pragma once

#include "properties/shrinking/simplifications.hpp"

namespace jmemcheck::shrinking {

std::vector<Simplification> script_simplifications();

}  // namespace jmemcheck::shrinking
