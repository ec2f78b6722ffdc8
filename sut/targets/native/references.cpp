#include "sut/targets/in_process/references.hpp"

#include "sut/targets/in_process/finalisation.hpp"
#include "sut/targets/native/reference_area.hpp"

namespace jmemcheck::native {

using jmem::Local;

namespace {

// A new array in `strong`, and a weak reference to it in `weak`.
NativeMemory::Created hold_weakly(NativeMachine& machine, Local& strong, Local& weak) {
  auto made = machine.memory.new_array(Type::array_of(Kind::byte), 0);
  if (made.ok()) {
    strong = made.object;
    made = machine.area<ReferenceArea>().new_own_weak(made.object);
    weak = made.object;
  }
  return made;
}

}  // namespace

// Here the fence is the end of a Local's scope.
void execute(const op::FenceInHotCode& op, NativeMachine& machine) {
  const ReferenceArea& area = machine.area<ReferenceArea>();
  jmem::Thread& thread = machine.memory.thread();
  Local fenced(thread);
  Local to_fenced(thread);
  Local unfenced(thread);
  Local to_unfenced(thread);
  auto made = hold_weakly(machine, fenced, to_fenced);
  if (made.ok()) {
    made = hold_weakly(machine, unfenced, to_unfenced);
  }
  if (made.ok()) {
    unfenced = jmem::kNull;
    if (op.rounds.value > 0) {
      machine.memory.collect_full();
    }
    machine.out.value(Word{area.is_cleared(to_fenced)});
    machine.out.value(Word{area.is_cleared(to_unfenced)});
  }
  machine.finish_allocating(made);
}

void add_reference_handlers(std::vector<NativeMachine::Handler>& handlers) {
  in_process::add_handlers<NativeMemory>(handlers, op::ReferenceOperations{});
  in_process::add_handlers<NativeMemory>(handlers, op::FinalisationOperations{});
}

}  // namespace jmemcheck::native
