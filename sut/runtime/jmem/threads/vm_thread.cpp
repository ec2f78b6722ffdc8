#include "jmem/threads/vm_thread.hpp"

#include <system_error>

#include "jmem/runtime/runtime.hpp"

namespace jmem {

Result<std::unique_ptr<VmThread>> VmThread::start(Runtime& runtime, Body body, std::size_t stack_bytes) {
  auto stack = JvmStack::create(runtime, stack_bytes);
  if (!stack.ok()) return stack.error();
  std::unique_ptr<VmThread> started(new VmThread);
  try {
    started->host_ =
        std::thread(&VmThread::run, started.get(), std::ref(runtime), std::move(body), std::move(stack).value());
  } catch (const std::system_error&) {
    return Error::kThreadStack;
  }
  return started;
}

VmThread::~VmThread() { JMEM_CHECK(!host_.joinable(), "a thread was destroyed before it was joined"); }

void VmThread::run(Runtime& runtime, const Body& body, std::unique_ptr<JvmStack> stack) {
  try {
    Thread thread(runtime);
    body(thread, *stack);
  } catch (...) {
    uncaught_ = std::current_exception();
  }
  stack.reset();
  const std::lock_guard lock(mutex_);
  ended_ = true;
  ending_.notify_all();
}

void VmThread::join(Thread& joiner) {
  if (!host_.joinable()) return;
  const SafeRegion waiting(joiner);
  host_.join();
}

bool VmThread::join_for(Thread& joiner, std::chrono::nanoseconds timeout) {
  {
    const SafeRegion waiting(joiner);
    std::unique_lock lock(mutex_);
    if (!ending_.wait_for(lock, timeout, [this] { return ended_; })) return false;
  }
  join(joiner);
  return true;
}

}  // namespace jmem
