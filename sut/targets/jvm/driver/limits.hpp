// A VM may accept a limit and ignore it, so each is measured: by asking for more than it allows, or under two values.
#pragma once

#include "sut/targets/jvm/driver/batches.hpp"

namespace jmemcheck::jvm {

// What one trace made a VM do.
struct Measured {
  struct Record {
    Outcome outcome;
    std::vector<Word> values;
  };

  bool was_refused(std::size_t record) const {
    return record < records.size() && records[record].outcome == Outcome::out_of_memory;
  }
  // The first value of a record, or 0.
  std::int64_t count(std::size_t record) const;

  bool started = false;
  std::vector<Record> records;
  Ending ending = Ending::completed;
  std::string cause;
};

Measured measure(const Vm& vm, const Settings& settings, std::vector<Operation> operations);

// Each of these adds the capability to `description` if the limit takes effect. If not, it says why there, and the
// launcher no longer passes the flag.
void measure_stack_limit(Vm& vm, TargetDescription& description);
void measure_direct_limit(Vm& vm, TargetDescription& description);
// `also_lost` is what follows from the setting's own capability.
void give_up_on_limit(Vm& vm, Setting setting, bool was_accepted, TargetDescription& description,
                      CapabilitySet also_lost = {});

// Sets `exhaustion`. A VM that ignores this limit keeps the capability, so that the cases fail it.
void measure_heap_limit(const Vm& vm, TargetDescription& description);

}  // namespace jmemcheck::jvm
