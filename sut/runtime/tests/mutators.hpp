#pragma once

#include <thread>
#include <vector>

#include "test_vm.hpp"

namespace jmem {

inline constexpr int kMutators = 4;

// Runs `body(thread, index)` on that many new attached threads at once.
template <typename Body>
void run_mutators(TestVm& vm, Body body) {
  const SafeRegion waiting(vm.thread);
  std::vector<std::jthread> threads;
  threads.reserve(kMutators);
  for (int index = 0; index < kMutators; ++index) {
    threads.emplace_back([&, index] {
      Thread thread(*vm.runtime);
      body(thread, index);
    });
  }
}

}  // namespace jmem
