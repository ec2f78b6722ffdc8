#pragma once

#include <string>

namespace jmemcheck::jvm {

// The class file of probe.ArrayMakers, which implements probe/ArrayTypes.java with one instruction for each type and
// rank. Java source could not say a multianewarray of rank 1.
std::string array_makers_class();

}  // namespace jmemcheck::jvm
