// java.lang.Thread: an operating-system thread that is attached to a runtime and has stacks of its own.
//
// Its JVM stack, native method stack and C++ stack are charged to Config::max_thread_stacks_bytes from start() until
// the body ends. Threading: one attached thread at a time may join it. It must be joined before it is destroyed.
#pragma once

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "jmem/stack/jvm_stack.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {

class VmThread {
 public:
  static constexpr std::size_t kHostStackBytes = 4 * kMiB;

  using Body = std::function<void(Thread&, JvmStack&)>;

  // Fails with kThreadStack if there is no memory for the stacks, or if the system refuses the thread.
  // `stack_bytes` is a hint, as for JvmStack::create. Pass references to the body in roots.
  static Result<std::unique_ptr<VmThread>> start(Runtime& runtime, Body body, std::size_t stack_bytes = 0);

  VmThread(const VmThread&) = delete;
  VmThread& operator=(const VmThread&) = delete;
  ~VmThread();

  // Both wait in a safe region, so they may collect. All that the body did happens before they return true.
  void join(Thread& joiner);
  bool join_for(Thread& joiner, std::chrono::nanoseconds timeout);

  // Once joined: the C++ exception that ended the body, or null.
  std::exception_ptr uncaught() const { return uncaught_; }

 private:
  VmThread(Runtime& runtime, Body body, std::unique_ptr<JvmStack> stack);

  bool start_host();
  void run();

  Runtime& runtime_;
  const Body body_;
  std::unique_ptr<JvmStack> stack_;
  std::optional<pthread_t> host_;  // until it is joined
  std::mutex mutex_;
  std::condition_variable ending_;
  bool ended_ = false;
  std::exception_ptr uncaught_;
};

}  // namespace jmem
