#pragma once

#include <condition_variable>
#include <mutex>

namespace jmem {

// The lock LC of JVMS 5.5, shared by all classes of a runtime. It guards changes of their InitSlots, and is never held
// while code of a class runs or while its holder stops for a collection.
struct InitializationLock {
  std::mutex mutex;
  std::condition_variable some_class_settled;
};

}  // namespace jmem
