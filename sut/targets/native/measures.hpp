// The handlers of op::MeasureOperations and op::WhiteBoxOperations.
#pragma once

#include "model/contract/operations/measures.hpp"
#include "model/contract/operations/white_box.hpp"
#include "sut/targets/native/native_memory.hpp"
#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck::native {

// Has the runtime write its heap dump to a file in memory, which lasts as long as the result.
Descriptor prepare_heap_dump(jmem::Config& config);

// Must be made before the first operation.
struct HeapAtStart final : in_process::MachineArea {
  explicit HeapAtStart(NativeMachine& machine) : usage(machine.memory.runtime().heap_usage()) {}
  jmem::HeapUsage usage;
};

}  // namespace jmemcheck::native

namespace jmemcheck::in_process {

// measures.cpp
void execute(const op::ReadHeapUsage& op, Machine<native::NativeMemory>& machine);
void execute(const op::Measure& op, Machine<native::NativeMemory>& machine);
void execute(const op::ExhaustAndDump& op, Machine<native::NativeMemory>& machine);

// white_box.cpp
void execute(const op::Locate& op, Machine<native::NativeMemory>& machine);
void execute(const op::WatchAllocation& op, Machine<native::NativeMemory>& machine);
void execute(const op::RaceAllocations& op, Machine<native::NativeMemory>& machine);
void execute(const op::ReadFreeLists& op, Machine<native::NativeMemory>& machine);

}  // namespace jmemcheck::in_process
