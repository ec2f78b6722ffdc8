#pragma once

#include <vector>

#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::native {

void add_initialisation_handlers(std::vector<NativeMachine::Handler>& handlers);

}  // namespace jmemcheck::native
