// The threads that one operation has started. They are joined at the latest when the crew goes, so whatever they use
// must be declared before it, and whatever keeps them from ending after it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "jmem/threads/vm_thread.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::native {

// Sets a flag when its scope ends, however it does.
struct Dismissal {
  ~Dismissal() { dismissed = true; }
  std::atomic<bool>& dismissed;
};

class Crew {
 public:
  // `leader` is the thread that will join them.
  explicit Crew(jmem::Thread& leader) : leader_(leader) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  std::size_t size() const { return members_.size(); }

  NativeMemory::Created start(jmem::VmThread::Body body, std::int64_t stack_bytes = 0);

  // Waits for all, and calls `meanwhile` several times a second. Rethrows a C++ exception that ended one of them.
  void join(const std::function<void()>& meanwhile = [] {});

 private:
  jmem::Thread& leader_;
  std::vector<std::unique_ptr<jmem::VmThread>> members_;
};

}  // namespace jmemcheck::native
