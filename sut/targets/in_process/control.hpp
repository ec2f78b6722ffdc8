#pragma once

#include "model/contract/operations/control.hpp"
#include "sut/targets/in_process/machine.hpp"

namespace jmemcheck::in_process {

template <class Memory>
void execute(const op::Move& op, Machine<Memory>& machine) {
  machine[op.to] = machine[op.from];
  machine.out.finish();
}

template <class Memory>
void execute(const op::Drop& op, Machine<Memory>& machine) {
  machine[op.slot] = {};
  machine.out.finish();
}

template <class Memory>
void execute(const op::Repeat& op, std::span<const Operation> body, Machine<Memory>& machine) {
  for (std::int64_t round = 0; round < op.times.value; ++round) {
    machine.run(body);
  }
}

}  // namespace jmemcheck::in_process
