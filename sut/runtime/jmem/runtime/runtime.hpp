// One virtual machine's memory. Runtimes share no state, so a process may hold any number of them.
// Threading: any thread may call any function, attached or not. Threads and root blocks must go before their runtime.
#pragma once

#include <memory>
#include <string>

#include "jmem/heap/statistics.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

class ClassTable;
class CollectionParticipant;
struct RuntimeParts;

class Runtime {
 public:
  // Fails with a sentence that names the bad setting, or says that the address range could not be reserved.
  static Result<std::unique_ptr<Runtime>, std::string> create(const Config& config);

  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  // With the defaults filled in.
  const Config& config() const;
  ClassTable& classes();

  HeapUsage heap_usage() const;
  CollectionCounts collection_counts() const;

  void add_participant(CollectionParticipant& participant);
  void remove_participant(CollectionParticipant& participant);

  // For the runtime's own use.
  RuntimeParts& parts() { return *parts_; }

 private:
  explicit Runtime(std::unique_ptr<RuntimeParts> parts);

  std::unique_ptr<RuntimeParts> parts_;
};

}  // namespace jmem
