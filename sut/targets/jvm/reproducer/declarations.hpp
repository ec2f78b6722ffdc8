// The classes of a trace as Java source, and the events of the scripted ones as the text that they log.
#pragma once

#include "model/contract/operations/initialisation.hpp"
#include "sut/targets/jvm/reproducer/draft.hpp"

namespace jmemcheck::jvm::reproducer {

// Those of the trace, which come first in the program.
std::vector<std::string> declare_classes(Draft& draft);

// The fields of a class and of its superclasses.
std::vector<FieldId> fields_of(const Trace& trace, Type type);

// Declares the method that makes the use and logs its result, and gives its name. That of `new` is overloaded to take
// the reference that the constructors pass up.
std::string use_method(Draft& draft, Step use);

// As string literals, those of one thread.
std::vector<std::string> events_of(std::span<const Word> log, int thread);

}  // namespace jmemcheck::jvm::reproducer
