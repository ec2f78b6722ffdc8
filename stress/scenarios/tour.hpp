// A tour takes every kind of operation once, and leaves nothing behind but what the next one replaces.
#pragma once

#include <string>

#include "model/contract/capabilities.hpp"

namespace jmemcheck::stress {

// The classes that a tour uses.
std::string tour_declarations(const TargetTraits& traits);

// Leaves out what the target cannot do.
std::string tour(const TargetTraits& traits);

}  // namespace jmemcheck::stress
