// A runtime with one thread and its stacks, and the methods that the stack tests share.
#pragma once

#include "../test_vm.hpp"
#include "jmem/stack/jvm_stack.hpp"

namespace jmem {

inline Config with_stacks(const StackConfig& stacks, std::size_t budget_bytes = kGiB) {
  Config config{.max_heap_bytes = kMiB, .verify_after_collection = true};
  config.stacks = stacks;
  config.max_thread_stacks_bytes = budget_bytes;
  return config;
}

struct StackVm : TestVm {
  explicit StackVm(const Config& config = with_stacks({})) : TestVm(config) {}

  Completion invoke(const Method& method, const std::vector<Value>& arguments = {}) {
    return stack->invoke(thread, method, arguments);
  }

  std::unique_ptr<JvmStack> stack = JvmStack::create(*runtime).value();
};

// Calls itself for ever, directly or through a native method, and counts its frames.
struct EndlessRecursion {
  explicit EndlessRecursion(std::uint16_t locals, bool through_native = false)
      : java{.name = "java", .max_locals = locals, .max_stack = 1}, native{.name = "native"} {
    java.body = [this, through_native](JvmStack&, Frame&) {
      ++depth;
      return Step::calling(through_native ? native : java);
    };
    native.native_body = [this](JvmStack& stack, NativeFrame&) { return stack.invoke(stack.thread(), java); };
  }

  Error run(StackVm& vm) {
    depth = 0;
    return vm.invoke(java).error;
  }

  Method java;
  Method native;
  std::size_t depth = 0;
};

}  // namespace jmem
