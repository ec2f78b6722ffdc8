#include "jmem/threads/vm_thread.hpp"

#include <cstdlib>

#include "jmem/runtime/runtime.hpp"
#include "jmem/runtime/runtime_parts.hpp"

namespace jmem {

Result<std::unique_ptr<VmThread>> VmThread::start(Runtime& runtime, Body body, std::size_t stack_bytes) {
  auto stack = JvmStack::create(runtime, stack_bytes);
  if (!stack.ok()) {
    if (JMEM_PLANTED(runtime.config(), kThreadStackCrash)) std::abort();
    return stack.error();
  }
  std::unique_ptr<VmThread> started(new VmThread(runtime, std::move(body), std::move(stack).value()));
  if (started->start_host()) return started;
  return JMEM_PLANTED(runtime.config(), kNativeStackError) ? Error::kStackOverflow : Error::kThreadStack;
}

VmThread::VmThread(Runtime& runtime, Body body, std::unique_ptr<JvmStack> stack)
    : runtime_(runtime), body_(std::move(body)), stack_(std::move(stack)) {}

VmThread::~VmThread() { JMEM_CHECK(!host_, "a thread was destroyed before it was joined"); }

// std::thread cannot choose the size of its stack.
bool VmThread::start_host() {
  StackBudget& budget = runtime_.parts().stack_budget;
  if (!budget.take(kHostStackBytes)) return false;
  const auto entry = [](void* self) -> void* {
    static_cast<VmThread*>(self)->run();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kHostStackBytes);
  if (pthread_t host; pthread_create(&host, &attributes, entry, this) == 0) {
    host_ = host;
  } else {
    budget.give_back(kHostStackBytes);
  }
  pthread_attr_destroy(&attributes);
  return host_.has_value();
}

void VmThread::run() {
  try {
    Thread thread(runtime_);
    body_(thread, *stack_);
  } catch (...) {
    uncaught_ = std::current_exception();
  }
  stack_.reset();
  if (!JMEM_PLANTED(runtime_.config(), kLeakedStack)) runtime_.parts().stack_budget.give_back(kHostStackBytes);
  const std::lock_guard lock(mutex_);
  ended_ = true;
  ending_.notify_all();
}

void VmThread::join(Thread& joiner) {
  if (!host_) return;
  const SafeRegion waiting(joiner);
  pthread_join(*host_, nullptr);
  host_.reset();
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
