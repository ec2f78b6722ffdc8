#include "sut/targets/plugin/adapter/reference_support.hpp"

#include "sut/targets/plugin/adapter/loader.hpp"

namespace jmemcheck::in_process {

using plugin::NonsenseReply;
using plugin::PluginMemory;

const jmc_class* ReferenceSupport<PluginMemory>::define(const OwnClass& own) {
  const Capability needed = own.strength ? capability_for(*own.strength) : Capability::finalisation;
  if (!plugin::traits_of(plugin_).capabilities.has(needed)) {
    return nullptr;
  }
  std::vector<jmc_kind> fields(own.fields.size());
  std::ranges::transform(own.fields, fields.begin(), plugin::plugin_kind);
  jmc_class_spec spec{.fields = fields.data(), .field_count = static_cast<std::int32_t>(fields.size())};
  if (!own.strength) {
    return finalisable_class_ = memory_.define(foreign_type, spec);
  }
  spec.strength = std::array{JMC_SOFT, JMC_WEAK, JMC_PHANTOM}[static_cast<int>(*own.strength)];
  return reference_classes_.emplace_back(memory_.define(foreign_type, spec));
}

Created<jmc_ref> ReferenceSupport<PluginMemory>::new_reference(Class type, Ref referent, int queue) {
  Ref& argument = memory_.roots_[Memory::argument_root];
  argument = referent;
  const jmc_status status =
      plugin_.new_reference(type, &argument, queue_root(queue), &memory_.roots_[Memory::result_root]);
  argument = nullptr;
  return memory_.created("new_reference", status);
}

jmc_ref ReferenceSupport<PluginMemory>::poll(int queue) {
  const Ref taken = plugin_.poll_queue(queue_root(queue));
  if (taken != nullptr && std::ranges::count(reference_classes_, class_of(taken)) == 0) {
    throw NonsenseReply(
        "poll_queue() returned an object that is no reference; enqueue the reference, not its referent");
  }
  return taken;
}

Created<jmc_ref> ReferenceSupport<PluginMemory>::new_with_finaliser(Class type) {
  Ref& result = memory_.roots_[Memory::result_root];
  const auto made = memory_.created("new_instance", plugin_.new_instance(type, &result));
  if (!made.ok()) {
    return made;
  }
  result = made.object;
  return memory_.created("add_finaliser", plugin_.add_finaliser(&result));
}

void ReferenceSupport<PluginMemory>::run_finalisers() {
  const auto finalise = [](jmc_ref object, void* context) -> int {
    const auto& self = *static_cast<const ReferenceSupport*>(context);
    if (object == nullptr || self.class_of(object) != self.finalisable_class_) {
      throw NonsenseReply(
          "run_finalisers() passed an object that add_finaliser() was not given; keep each alive, and follow its "
          "moves, until its finaliser has run");
    }
    return self.finaliser_(object) ? 1 : 0;
  };
  plugin_.run_finalisers(finalise, this);
}

}  // namespace jmemcheck::in_process
