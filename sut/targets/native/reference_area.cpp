#include "sut/targets/native/reference_area.hpp"

namespace jmemcheck::in_process {

using native::NativeMemory;

ReferenceSupport<NativeMemory>::ReferenceSupport(NativeMemory& memory, Finaliser<Ref> finaliser)
    : memory_(memory),
      finaliser_(std::move(finaliser)),
      references_(jmem::References::install(memory.runtime()).value()),
      finalizers_(memory.runtime()),
      roots_(memory.runtime(), reference_root_count),
      queues_(memory.runtime(), cache_queue + 1) {
  for (int queue = 1; queue <= cache_queue; ++queue) {
    queues_[queue] = thread().new_instance(references_->queue_class()).value();
  }
}

const jmem::Class* ReferenceSupport<NativeMemory>::define(const OwnClass& own) {
  using enum jmem::ReferenceKind;
  std::vector<jmem::Kind> fields(own.fields.size());
  std::ranges::transform(own.fields, fields.begin(), [](Kind kind) { return static_cast<jmem::Kind>(kind); });
  const Class superclass =
      own.strength ? &references_->reference_class(std::array{kSoft, kWeak, kPhantom}[static_cast<int>(*own.strength)])
                   : nullptr;
  return memory_.runtime()
      .classes()
      .define({.name = own.name, .superclass = superclass, .fields = fields, .has_finalizer = own.has_finaliser})
      .value();
}

Created<jmem::Ref> ReferenceSupport<NativeMemory>::new_with_finaliser(Class type) {
  const auto made = NativeMemory::created(thread().new_instance(*type));
  if (made.ok()) {
    finalizers_.add(thread(), made.object, *this);
  }
  return made;
}

jmem::Error ReferenceSupport<NativeMemory>::finalize(jmem::Thread& /*thread*/, const jmem::Local& object) {
  return finaliser_(object) ? jmem::Error::kNullPointer : jmem::Error::kNone;
}

}  // namespace jmemcheck::in_process
