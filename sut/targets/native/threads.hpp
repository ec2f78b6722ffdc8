// The handlers of op::ThreadOperations and op::MonitorOperations.
#pragma once

#include "model/contract/operations/monitors.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::in_process {

using native::NativeMachine;

// threads.cpp
void execute(const op::OnThread& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::Concurrently& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::Fork& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::HoldThreads& op, NativeMachine& machine);
void execute(const op::CycleThreads& op, NativeMachine& machine);

// descents.cpp
void execute(const op::Descend& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::DescendToOverflow& op, NativeMachine& machine);

// company.cpp
void execute(const op::WithCompany& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::WithLoadingCompany& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::WithInterningCompany& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::WithNativeCompany& op, std::span<const Operation> body, NativeMachine& machine);

// races.cpp
void execute(const op::RaceFinalFields& op, NativeMachine& machine);
void execute(const op::PushLocked& op, NativeMachine& machine);
void execute(const op::PushAtomically& op, NativeMachine& machine);
void execute(const op::DrainChain& op, NativeMachine& machine);

// monitors.cpp
void execute(const op::Synchronized& op, std::span<const Operation> body, NativeMachine& machine);
void execute(const op::Wait& op, NativeMachine& machine);
void execute(const op::Notify& op, NativeMachine& machine);
void execute(const op::ReadLockAndAge& op, NativeMachine& machine);

}  // namespace jmemcheck::in_process
