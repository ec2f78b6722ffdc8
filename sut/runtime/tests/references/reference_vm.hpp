// A runtime with references, one queue, and a finalisable class whose finaliser the test supplies.
#pragma once

#include <functional>

#include "../test_vm.hpp"
#include "jmem/references/finalizers.hpp"
#include "jmem/references/references.hpp"

namespace jmem {

struct ReferenceVm : TestVm, Finalizer {
  using TestVm::TestVm;
  virtual ~ReferenceVm() = default;

  Ref refer(ReferenceKind strength, Ref referent) {
    return references->create(thread, references->reference_class(strength), referent, queue).value();
  }
  Ref get(Ref reference) const { return references->get(thread, reference); }
  Ref poll() { return references->poll(thread, queue); }

  Ref new_finalizable(std::int32_t number) {
    const Ref made = thread.new_instance(finalizable).value();
    thread.set<std::int32_t>(made, value, number);
    finalizers.add(thread, made, *this);
    return made;
  }
  Error finalize(Thread& by, const Local& dying) override { return on_finalize(by, dying); }

  std::unique_ptr<References> references = References::install(*runtime).value();
  Finalizers finalizers{*runtime};
  const Local queue{thread, thread.new_instance(references->queue_class()).value()};
  const Class& finalizable =
      *runtime->classes().define({.name = "F", .superclass = &node, .has_finalizer = true}).value();
  std::function<Error(Thread&, const Local&)> on_finalize = [](Thread&, const Local&) { return Error::kNone; };
};

}  // namespace jmem
