// The handlers of op::DirectOperations and op::StringOperations.
#pragma once

#include <utility>

#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/strings.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::in_process {

using native::NativeMachine;

// direct.cpp
void execute(const op::AllocateDirect& op, NativeMachine& machine);
void execute(const op::SliceBuffer& op, NativeMachine& machine);
void execute(const op::FillBuffer& op, NativeMachine& machine);
void execute(const op::PutBufferInt& op, NativeMachine& machine);
void execute(const op::ReadBuffer& op, NativeMachine& machine);
void execute(const op::ChurnDirect& op, NativeMachine& machine);
void execute(const op::FillDirect& op, NativeMachine& machine);
void execute(const op::ReleaseDirect& op, NativeMachine& machine);
void execute(const op::LocateBuffer& op, NativeMachine& machine);
void execute(const op::PassThroughFile& op, NativeMachine& machine);

// strings.cpp
void execute(const op::NewString& op, NativeMachine& machine);
void execute(const op::LoadLiteral& op, NativeMachine& machine);
void execute(const op::ReloadLiteral& op, NativeMachine& machine);
void execute(const op::Intern& op, NativeMachine& machine);
void execute(const op::Concatenate& op, NativeMachine& machine);
void execute(const op::ReadString& op, NativeMachine& machine);
void execute(const op::FloodInterned& op, NativeMachine& machine);
void execute(const op::ReinternFlood& op, NativeMachine& machine);
void execute(const op::ReleaseFlood& op, NativeMachine& machine);
void execute(const op::RaceToIntern& op, NativeMachine& machine);

// Objects that are held outside the slots, each by an Object[2] of the previous link and the object.
class KeptChain {
 public:
  explicit KeptChain(NativeMachine& machine) : memory_(machine.memory), newest_(memory_.runtime(), 1) {}

  jmem::Ref newest_link() const { return newest_[0]; }
  jmem::Ref previous(jmem::Ref link) const { return memory_.get_element_ref(link, 0); }
  jmem::Ref kept_by(jmem::Ref link) const { return memory_.get_element_ref(link, 1); }

  native::NativeMemory::Created add(jmem::Ref object) {
    const jmem::Local held(memory_.thread(), object);
    const auto link = memory_.new_array(object_array, 2);
    if (link.ok()) {
      memory_.put_element_ref(link.object, 0, std::exchange(newest_[0], link.object));
      memory_.put_element_ref(link.object, 1, held);
    }
    return link;
  }

  // Calls `visit(Ref)`, which must not collect, on each object, and lets go of all.
  template <class Visit>
  void release(Visit visit) {
    for (; newest_[0] != jmem::kNull; newest_[0] = previous(newest_[0])) {
      visit(kept_by(newest_[0]));
    }
  }

 private:
  native::NativeMemory& memory_;
  jmem::RootBlock newest_;
};

}  // namespace jmemcheck::in_process
