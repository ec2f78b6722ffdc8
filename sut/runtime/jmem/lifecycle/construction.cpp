#include "jmem/lifecycle/construction.hpp"

#include <algorithm>

#include "jmem/stack/host_stack.hpp"

namespace jmem {

Thrown Construction::run(Thread& thread, const Class& type, const Local& self, Arguments arguments) {
  Construction call(thread, type, self, arguments);
  const ClassBehavior* behavior = type.behavior();
  if (behavior == nullptr || behavior->constructors.empty()) {
    if (!arguments.empty()) return Error::kNoSuchMethod;
    return type.superclass() == nullptr ? Thrown{} : call.call_super();
  }
  const auto chosen = std::ranges::find(behavior->constructors, arguments.size(), &Constructor::parameter_count);
  if (chosen == behavior->constructors.end()) return Error::kNoSuchMethod;
  const Thrown thrown = chosen->code ? chosen->code(call) : call.call_super();
  JMEM_CHECK(thrown || call.has_called_, "a constructor of {} called neither super nor this", type.name());
  return thrown;
}

Thrown Construction::call_super(std::initializer_list<Argument> arguments) {
  note_call();
  if (!host_stack_has_room()) return Error::kStackOverflow;
  const bool initializes_first = JMEM_PLANTED(thread_.runtime().config(), kInitializerBeforeSuper);
  if (const Thrown thrown = initializes_first ? run_instance_initializer() : Thrown{}) return thrown;
  const bool zeroes_late = JMEM_PLANTED(thread_.runtime().config(), kLateZeroing);
  if (zeroes_late) fill_own_primitives(1);
  const Thrown thrown = run(thread_, *type_.superclass(), self_, arguments);
  if (zeroes_late) fill_own_primitives(0);
  if (thrown && !JMEM_PLANTED(thread_.runtime().config(), kConstructorGoesOn)) return thrown;
  return initializes_first ? Thrown{} : run_instance_initializer();
}

Thrown Construction::call_this(std::initializer_list<Argument> arguments) {
  note_call();
  return host_stack_has_room() ? run(thread_, type_, self_, arguments) : Error::kStackOverflow;
}

void Construction::note_call() {
  JMEM_CHECK(!has_called_, "a constructor of {} called super or this a second time", type_.name());
  has_called_ = true;
}

Thrown Construction::run_instance_initializer() {
  const ClassBehavior* behavior = type_.behavior();
  if (behavior == nullptr || !behavior->instance_initializer) return {};
  return behavior->instance_initializer(thread_, self_);
}

// Serves a planted fault only.
void Construction::fill_own_primitives(std::uint64_t bits) {
  for (const Field field : type_.declared_fields()) {
    if (field.kind != Kind::kReference) thread_.set_bits(self_, field, bits);
  }
}

}  // namespace jmem
