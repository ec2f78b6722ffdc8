// One execution of one step as Java statements: what it does, what it must do again, and what shows the fault.
#pragma once

#include "sut/targets/jvm/reproducer/placeholders.hpp"

namespace jmemcheck::jvm::reproducer {

// Empty for a step that was inapplicable. Without a record, the step may end in any way.
std::string write_statement(const Form& form, Occasion at);

}  // namespace jmemcheck::jvm::reproducer
